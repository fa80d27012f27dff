//! Where `.rule` files are looked for.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use super::{LARGEST_TEXT, Table, appearance, has_transitions, name_in, section};
use crate::rule::kept::Kept;

static ADDED: RwLock<Vec<PathBuf>> = RwLock::new(Vec::new());

/// From now on, rule tables are also looked for in `folder`: after those added earlier, and before `TERALIFE_RULES`.
pub fn add_rule_folder(folder: impl Into<PathBuf>) {
    ADDED.write().unwrap_or_else(PoisonError::into_inner).push(folder.into());
}

/// Those that the user has named.
pub fn chosen() -> Vec<PathBuf> {
    let mut folders = ADDED.read().unwrap_or_else(PoisonError::into_inner).clone();
    let listed = std::env::var_os("TERALIFE_RULES").unwrap_or_default();
    folders.extend(std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty()));
    folders
}

/// Where Golly keeps the user's own rules, and where packages install those that come with it.
pub fn of_golly() -> Vec<PathBuf> {
    if cfg!(any(windows, target_os = "macos")) {
        return dirs::data_dir().map(|data| data.join("Golly").join("Rules")).into_iter().collect();
    }
    let own = dirs::home_dir().map(|home| home.join(".golly/Rules"));
    own.into_iter().chain(["/usr/local/share/golly/Rules", "/usr/share/golly/Rules"].map(PathBuf::from)).collect()
}

/// Whether a table could be called so. A name must not lead to another folder, nor upset the header of a file.
pub fn is_name(text: &str) -> bool {
    (1..=250).contains(&text.len()) && !text.contains(is_barred)
}

fn is_barred(c: char) -> bool {
    c.is_control() || "/\\:,!$=".contains(c)
}

/// The table of that `name` in the first of the `folders` that has one. In Golly a file may hold only colours.
pub fn find(name: &str, folders: &[PathBuf]) -> Result<Option<Kept<Table>>, String> {
    for path in folders.iter().map(|folder| folder.join(format!("{name}.rule"))).filter(|path| path.is_file()) {
        let text = read_text(&path)?;
        if has_transitions(&text) || !appearance::SECTIONS.iter().any(|name| section(&text, name).is_some()) {
            return read(name, text, &path).map(Some);
        }
    }
    Ok(None)
}

/// The table in the `text` of one file, which goes by its `@RULE` line or else by the file's name.
/// A name that `is_taken` is changed, so that a saved pattern does not open under another rule.
pub fn load(path: &Path, text: String, is_taken: impl Fn(&str) -> bool) -> Result<Kept<Table>, String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name =
        text.lines().find_map(name_in).filter(|name| is_name(name)).unwrap_or(stem.trim()).replace(is_barred, "_");
    let name = if is_taken(&name) || !is_name(&name) { format!("{name:.50}-table") } else { name };
    read(&name, text, path)
}

fn read(name: &str, mut text: String, path: &Path) -> Result<Kept<Table>, String> {
    // Foo-1.rule takes what it lacks from Foo-shared.rule.
    let shared = name.rsplit_once('-').map(|(family, _)| path.with_file_name(format!("{family}-shared.rule")));
    let shared = shared.and_then(|path| read_text(&path).ok()).unwrap_or_default();
    for heading in appearance::SECTIONS {
        if let (None, Some((_, lines))) = (section(&text, heading), section(&shared, heading)) {
            text += &lines.iter().fold(format!("\n{heading}\n"), |all, (_, line)| all + line + "\n");
        }
    }
    Table::read(name, &text).map_err(|flaw| format!("{}:{}: {}", path.display(), flaw.line, flaw.cause))
}

pub fn read_text(path: &Path) -> Result<String, String> {
    decode(File::open(path), path)
}

pub fn decode(file: io::Result<impl Read>, path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read =
        |file| encoding_rs_io::DecodeReaderBytes::new(file).take(LARGEST_TEXT as u64 + 1).read_to_end(&mut bytes);
    match file.and_then(read) {
        Ok(..=LARGEST_TEXT) => Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n")),
        Ok(_) => Err(format!("{} is larger than the limit of {} MiB", path.display(), LARGEST_TEXT >> 20)),
        Err(cause) => Err(format!("cannot read {}: {cause}", path.display())),
    }
}
