//! What has been measured about an adapter, kept in the user's cache folder.
//!
//! It only ever affects speed. A file that is missing, damaged or of another version counts as no measurement.

use std::hash::BuildHasher;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wgpu::AdapterInfo;

use super::shape::Tuning;
use super::tuner;
use crate::whole_file::WholeFile;

const VERSION: u32 = 1;
/// A GPU that was timed while it was busy with something else is not written off for longer.
const LIFETIME: Duration = Duration::from_hours(30 * 24);

/// For when the folder cannot be written to. One for each key.
static MEASURED: Mutex<Vec<Record>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub tuning: Tuning,
    /// False if only the guessed shape was timed, because the adapter was too slow for others to matter.
    pub is_tuned: bool,
    /// Tiles times generations of Life in a second, when the GPU is busy.
    pub rate: f64,
    /// What opening it and compiling for a world took when that was last done in the background.
    pub start_seconds: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    version: u32,
    key: String,
    #[serde(flatten)]
    profile: Profile,
}

impl Profile {
    pub fn load(adapter: &AdapterInfo) -> Option<Self> {
        if !tuner::CAN_TIME {
            return None;
        }
        let key = key_of(adapter);
        let measured = MEASURED.lock().unwrap_or_else(PoisonError::into_inner);
        let in_memory = measured.iter().find(|record| record.key == key).map(|record| record.profile);
        in_memory.or_else(|| {
            let path = path_of(&key)?;
            let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            Self::parse(&std::fs::read(path).ok()?, &key).filter(|_| age < LIFETIME)
        })
    }

    fn parse(json: &[u8], key: &str) -> Option<Self> {
        let record: Record = serde_json::from_slice(json).ok()?;
        let is_sound = record.profile.tuning.shape().validate().is_ok() && record.profile.rate > 0.0;
        (record.version == VERSION && record.key == key && is_sound).then_some(record.profile)
    }

    pub fn save(self, adapter: &AdapterInfo) {
        let record = Record { version: VERSION, key: key_of(adapter), profile: self };
        let write = || {
            let path = path_of(&record.key)?;
            std::fs::create_dir_all(path.parent()?).ok()?;
            let file = WholeFile::create(&path).ok()?;
            writeln!(file.handle(), "{}", serde_json::to_string_pretty(&record).ok()?).ok()?;
            file.commit().ok()
        };
        // It can always be measured again.
        write();
        let mut measured = MEASURED.lock().unwrap_or_else(PoisonError::into_inner);
        measured.retain(|older| older.key != record.key);
        measured.push(record);
    }
}

/// All that the best shape depends on. Debug builds compile shaders differently.
fn key_of(adapter: &AdapterInfo) -> String {
    let AdapterInfo { name, vendor, device, backend, driver, driver_info, .. } = adapter;
    let shader = hash((include_str!("../../shaders/step.wgsl"), super::rule_code::COUNTING, cfg!(debug_assertions)));
    format!("{name} ({vendor:04x}:{device:04x}), {backend:?}, {driver} {driver_info}, shader {shader:016x}")
}

fn path_of(key: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("teralife").join(format!("gpu-{:016x}.json", hash(key))))
}

fn hash(value: impl std::hash::Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = r#"{"version": 1, "key": "card", "is_tuned": true, "rate": 2e9, "start_seconds": 0.5,
        "tuning": {"generations": 4, "workgroup": 128, "three_input_gates": true, "busy_invocations": 30000}}"#;

    #[test]
    fn only_a_sound_record_of_this_version_and_adapter_counts() {
        let tuning = Tuning { generations: 4, workgroup: 128, three_input_gates: true, busy_invocations: 30_000 };
        let profile = Profile { tuning, is_tuned: true, rate: 2e9, start_seconds: 0.5 };
        assert_eq!(Profile::parse(STORED.as_bytes(), "card"), Some(profile));
        for (from, to) in [("1,", "2,"), ("card", "other"), ("128", "7"), (": 4", ": 0"), ("2e9", "0"), ("}}", "")] {
            assert_eq!(Profile::parse(STORED.replace(from, to).as_bytes(), "card"), None, "{from} as {to}");
        }
    }
}
