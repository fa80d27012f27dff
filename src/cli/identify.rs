//! `teralife identify`: tell what a pattern becomes.

use serde_json::json;
use teralife::{Behaviour, EngineName, Horizon, Options, Pattern};

use super::args::IdentifyArgs;
use super::progress::Progress;
use super::{Failure, print, usage};

pub fn identify(args: &IdentifyArgs) -> Result<(), Failure> {
    if args.world.engine == EngineName::HashLife {
        return Err(usage("identify looks at every generation, so it runs on tiles; leave out `--engine hashlife`"));
    }
    let (snapshot, _, Options { backend, .. }) = args.world.open()?;
    let pattern = Pattern::try_from(snapshot)?;
    let (horizon, start) = (args.limit.map_or_else(Horizon::default, Horizon::exactly), pattern.generation);
    let mut progress = Progress::new("", &start.into(), &start.saturating_add(horizon.most_generations()).into());
    let behaviour = horizon.identify(&pattern, &backend, |generation| {
        progress.reach(&generation.into());
        true
    })?;
    drop(progress);
    let (after, period, displacement, limit) = match behaviour {
        Behaviour::DiesOut { after } => (Some(after), None, None, horizon.limit),
        Behaviour::Repeats { after, period, displacement } => {
            (Some(after), Some(period), Some(displacement), horizon.limit)
        }
        Behaviour::Unknown { within } => (None, None, None, within),
    };
    if !args.json {
        let advice = if limit < horizon.limit { ", and it grows explosively; --limit looks further" } else { "" };
        return print(format_args!("{}{advice}", behaviour.describe(start)));
    }
    print(json!({
        "kind": behaviour.kind(),
        "period": period,
        "dx": displacement.map(|step| step.x),
        "dy": displacement.map(|step| step.y),
        "after": after,
        "limit": limit,
        "rule": pattern.rule_text(),
    }))
}
