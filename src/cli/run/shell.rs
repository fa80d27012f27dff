//! Spells a command so that it can be pasted into the user's shell.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    PowerShell,
    Cmd,
}

impl Dialect {
    /// Those that the user may have.
    pub const LIKELY: &[Self] = if cfg!(windows) { &[Self::PowerShell, Self::Cmd] } else { &[Self::Posix] };

    fn name(self) -> &'static str {
        match self {
            Self::Posix => "a Unix shell",
            Self::PowerShell => "PowerShell",
            Self::Cmd => "Command Prompt",
        }
    }

    fn quote(self, word: &str) -> String {
        // PowerShell takes the typographic quotes as quotes too.
        const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
        match self {
            // Only a NUL cannot be quoted, and no argument holds one.
            Self::Posix => shlex::try_quote(word).unwrap_or_default().into_owned(),
            _ if word.chars().all(|c| c.is_alphanumeric() || r"._-/\:".contains(c)) => word.to_owned(),
            Self::PowerShell if word.contains(['$', '`', '“', '”', '„']) => {
                let doubled =
                    word.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from(SINGLE_QUOTES.contains(&c))));
                format!("'{}'", String::from_iter(doubled))
            }
            // cmd expands %NAME% even between quotes. With quotes inside the name, it finds no such variable.
            Self::Cmd => format!("\"{}\"", word.replace('%', "\"%\"")),
            Self::PowerShell => format!("\"{word}\""),
        }
    }

    fn command(self, words: &[&str]) -> String {
        let line = words.iter().map(|word| self.quote(word)).collect::<Vec<_>>().join(" ");
        // Without this, PowerShell takes a quoted program for a string.
        if self == Self::PowerShell && line.starts_with(['"', '\'']) { format!("& {line}") } else { line }
    }
}

/// `purpose` and the command: once if all the `shells` spell it alike, and otherwise a line for each.
pub fn instructions(purpose: &str, words: &[&str], shells: &[Dialect]) -> String {
    let commands: Vec<String> = shells.iter().map(|shell| shell.command(words)).collect();
    if commands.iter().all(|command| *command == commands[0]) {
        return format!("{purpose}: {}", commands[0]);
    }
    let lines = shells.iter().zip(commands).map(|(shell, command)| format!("{purpose} in {}: {command}", shell.name()));
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::{Dialect, instructions};

    #[test]
    fn windows_shells_get_one_command_where_one_serves_both() {
        let spell = |words: &[&str]| instructions("Go", words, &[Dialect::PowerShell, Dialect::Cmd]);
        assert_eq!(spell(&["teralife", r"C:\runs\a.rle"]), r"Go: teralife C:\runs\a.rle");
        assert_eq!(spell(&["teralife", "Bill's gun & co.rle"]), r#"Go: teralife "Bill's gun & co.rle""#);
        assert_eq!(
            spell(&[r"C:\my tools\teralife.exe", "it's $5 %OS%.rle"]),
            r#"Go in PowerShell: & "C:\my tools\teralife.exe" 'it''s $5 %OS%.rle'
Go in Command Prompt: "C:\my tools\teralife.exe" "it's $5 "%"OS"%".rle""#
        );
    }
}
