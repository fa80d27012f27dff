//! `teralife identify`: tell what a pattern becomes.

use serde_json::json;

use super::args::IdentifyArgs;
use super::progress::Progress;
use super::{Failure, print};
use crate::Behaviour;
use crate::simulation::Horizon;

pub fn identify(args: &IdentifyArgs) -> Result<(), Failure> {
    let (pattern, _, backend) = args.world.open()?;
    let (horizon, start) = (args.limit.map_or_else(Horizon::default, Horizon::exactly), pattern.generation);
    let mut progress = Progress::new("", start..start.saturating_add(horizon.most_generations()));
    let behaviour = horizon.identify(&pattern, &backend, |generation| {
        progress.reach(generation);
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
