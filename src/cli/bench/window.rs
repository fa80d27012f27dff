//! `teralife bench --window`.

use serde_json::json;
use teralife::Size;

use crate::app::preferences::Preferences;
use crate::app::settings::Settings;
use crate::choices::Speed;
use crate::cli::args::BenchArgs;
use crate::cli::{Failure, print};
use crate::desktop::Probe;

pub fn bench(args: &BenchArgs) -> Result<(), Failure> {
    const SPEED: f64 = 30.0;
    let large = Size::new(16_384, 16_384)?;
    let mut probe = Probe::new(large);
    let (backend, adapter) = (args.backend, args.adapter.clone());
    let preferences = Preferences { was_welcomed: true, ..Preferences::default() };
    crate::desktop::run(
        Settings {
            playing: true,
            speed: Speed::PerSecond(SPEED),
            backend,
            adapter,
            preferences,
            ..Settings::default()
        },
        Some(&mut probe),
    )?;
    let (frames, timings) = (probe.timings.frames_per_second, probe.timings);
    let [answer, wait] =
        [timings.answers.into_iter().max().unwrap_or_default(), timings.longest_frame].map(|time| time.as_millis());
    if args.json {
        return print(json!({
            "first_generations_per_second": timings.first_rates, "frames_per_second": frames,
            "slowest_pause_ms": answer, "longest_frame_ms": wait,
        }));
    }
    print(format_args!(
        "The default soup at speed {SPEED}, in its first seconds: {:.0?} generations.",
        timings.first_rates
    ))?;
    print(format_args!("The default soup at full speed: {frames:.0} frames a second."))?;
    print(format_args!(
        "A {large} soup at full speed: the slowest pause showed in {answer} ms, and the longest frame took {wait} ms."
    ))
}
