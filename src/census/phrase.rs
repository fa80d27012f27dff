//! Counts of objects, in words.

use super::Object;

/// Such as "116 cells, 6 gliders and an LWSS", where `first` is the first item.
pub fn list<'a>(first: Option<String>, counts: impl Iterator<Item = (&'a Object, u64)>) -> String {
    let mut items: Vec<_> =
        first.into_iter().chain(counts.map(|(object, count)| counted(object.label(), count))).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

fn counted(label: &str, count: u64) -> String {
    let is_plain_word =
        label.chars().all(|letter| letter.is_ascii_lowercase()) && !label.ends_with(['s', 'x', 'f', 'y']);
    match count {
        // The capitals and the x are spoken as letters.
        1 if label.starts_with(['a', 'e', 'i', 'o', 'x', 'H', 'L', 'M']) => format!("an {label}"),
        1 => format!("a {label}"),
        _ if label == "loaf" => format!("{count} loaves"),
        _ if is_plain_word => format!("{count} {label}s"),
        _ => format!("{count} × {label}"),
    }
}
