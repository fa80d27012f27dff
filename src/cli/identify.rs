//! `teralife identify`: tell what a pattern becomes.

use teralife::census::Identity;
use teralife::{Behaviour, Horizon};

use super::args::IdentifyArgs;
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
    print(identity.report(&pattern, args.limit))
}
