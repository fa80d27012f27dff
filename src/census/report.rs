//! What a census or an identification has found, as JSON.

use serde_json::{Value, json};

use super::{Census, Fate, Identity, Object, Outcome};
use crate::error::invalid;
use crate::{Behaviour, Horizon, Pattern, Rect, Result};

impl Outcome {
    /// Its census. It fails for a world with walls, which has none though its rule passes [`Census::check_rule`].
    pub fn objects(&self) -> Result<&Census> {
        let walls = || invalid!("objects cannot be told apart among walls; the plain rule takes those away");
        self.census.as_ref().ok_or_else(walls)
    }

    /// What `teralife census --json` prints for `pattern`, which this is the outcome of.
    pub fn report(&self, pattern: &Pattern) -> Result<Value> {
        let census = self.objects()?;
        let settled =
            if let Fate::Settles { after, population } = self.fate { Some((after, population)) } else { None };
        Ok(json!({
            "rule": pattern.rule_text(),
            "settled": settled.is_some(),
            "generation": settled.map_or(census.generation, |(after, _)| after),
            "population": settled.map(|(_, population)| population),
            "summary": self.to_string(),
            "objects": objects_of(self),
            "other_cells": census.other_cells,
        }))
    }
}

impl Identity {
    /// What `teralife identify --json` prints, for the `pattern` and the `limit` that this came from.
    pub fn report(&self, pattern: &Pattern, limit: Option<u64>) -> Value {
        let limit = limit.unwrap_or(Horizon::default().limit);
        let mut report = json!({
            "kind": "unknown", "period": null, "dx": null, "dy": null, "after": null, "limit": limit,
            "rule": pattern.rule_text(), "apgcode": null, "name": null, "heat": null, "bounding_box": null,
            "population": null, "objects": null, "summary": self.describe(pattern.generation),
        });
        let known = match self {
            Self::Whole(behaviour, portrait) => {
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
            Self::Parts(outcome) => vec![of_outcome(outcome)],
        };
        for (key, value) in known.iter().filter_map(Value::as_object).flatten() {
            report[key] = value.clone();
        }
        report
    }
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
    let objects = objects_of(outcome);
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

fn objects_of(outcome: &Outcome) -> Vec<Value> {
    let entries = outcome.census.iter().flat_map(|census| &census.entries);
    entries.map(|entry| counted(&entry.object, entry.count())).collect()
}

fn counted(object: &Object, count: u64) -> Value {
    let mut fields = json!(object);
    fields["count"] = count.into();
    fields
}

fn rectangle(area: Rect) -> Value {
    json!({ "x": area.min.x, "y": area.min.y, "width": area.width(), "height": area.height() })
}
