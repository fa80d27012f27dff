//! `teralife identify`: tell what a pattern becomes.

use serde_json::{Value, json};
use teralife::census::{Fate, Identity, Outcome};
use teralife::{Behaviour, Horizon};

use super::args::IdentifyArgs;
use super::census::{counted, rectangle};
use super::progress::Progress;
use super::{Failure, print};

pub fn identify(args: &IdentifyArgs) -> Result<(), Failure> {
    let (pattern, backend) = args.world.open_to_watch("identify")?;
    let (limit, start) = (args.limit.unwrap_or(Horizon::default().limit), pattern.generation);
    let mut progress = Progress::with_no_end("");
    let identity = Identity::of(&pattern, args.limit, &backend, |generation| progress.pass(generation))?;
    drop(progress);
    if !args.json {
        let is_cut_short = matches!(identity, Identity::Whole(Behaviour::Unknown { within }, _) if within < limit);
        let advice = if is_cut_short { ", and it grows explosively; --limit looks further" } else { "" };
        return print(format_args!("{}{advice}", identity.describe(start)));
    }
    let mut report = json!({
        "kind": "unknown", "period": null, "dx": null, "dy": null, "after": null, "limit": limit,
        "rule": pattern.rule_text(), "apgcode": null, "name": null, "heat": null, "bounding_box": null,
        "population": null, "objects": null,
    });
    let known = match &identity {
        Identity::Whole(behaviour, portrait) => {
            let object = portrait.as_ref().and_then(|portrait| portrait.object.as_ref());
            let particulars = json!({
                "kind": behaviour.kind(),
                "apgcode": object.map(|object| &object.apgcode),
                "name": object.and_then(|object| object.name()),
                "heat": portrait.as_ref().map(|portrait| portrait.heat),
                "bounding_box": portrait.as_ref().and_then(|portrait| portrait.bounds).map(rectangle),
            });
            vec![particulars, of_behaviour(*behaviour)]
        }
        Identity::Parts(outcome) => vec![of_outcome(outcome)],
    };
    for (key, value) in known.iter().filter_map(Value::as_object).flatten() {
        report[key] = value.clone();
    }
    print(report)
}

fn of_behaviour(behaviour: Behaviour) -> Value {
    match behaviour {
        Behaviour::DiesOut { after } => json!({ "after": after }),
        Behaviour::Repeats { after, period, displacement } => {
            json!({ "after": after, "period": period, "dx": displacement.x, "dy": displacement.y })
        }
        Behaviour::Unknown { within } => json!({ "limit": within }),
    }
}

fn of_outcome(outcome: &Outcome) -> Value {
    let entries = outcome.census.iter().flat_map(|census| &census.entries);
    let objects = Vec::from_iter(entries.map(|entry| counted(&entry.object, entry.count())));
    match &outcome.fate {
        Fate::Settles { after, population } => {
            json!({ "kind": "settles", "after": after, "population": population, "objects": objects })
        }
        Fate::Grows(growths) if let [growth] = &growths[..] => json!({
            "kind": growth.kind(),
            "period": growth.period,
            "dx": growth.displacement.x,
            "dy": growth.displacement.y,
            "apgcode": growth.object.apgcode,
            "name": growth.object.name(),
            "objects": Vec::from_iter(growth.products.iter().map(|(object, count)| counted(object, *count))),
        }),
        Fate::Grows(_) => json!({ "kind": "linear growth", "objects": objects }),
        _ => json!({ "objects": objects }),
    }
}
