//! The `@COLORS` and `@NAMES` sections. As in Golly, lines that make no sense there are passed over.

use super::section;

/// For each state.
pub struct Appearance {
    pub colours: Vec<Option<[u8; 3]>>,
    pub names: Vec<Option<String>>,
}

pub const SECTIONS: [&str; 2] = ["@COLORS", "@NAMES"];

impl Appearance {
    pub fn read(text: &str, states: usize) -> Self {
        let [colour_lines, name_lines] = SECTIONS.map(|name| section(text, name).unwrap_or_default().1);
        let (mut colours, mut names) = (vec![None; states], vec![None; states]);
        for (_, line) in colour_lines {
            let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            match Vec::from_iter(words.map_while(|word| word.parse::<u8>().ok()))[..] {
                // A gradient over all the states but 0.
                [r, g, b, last_r, last_g, last_b, ..] => {
                    for (step, colour) in colours[1..].iter_mut().enumerate() {
                        let share = step as f32 / (states - 2).max(1) as f32;
                        let mix = |(from, to): (u8, u8)| f32::from(from) * (1.0 - share) + f32::from(to) * share;
                        *colour = Some([(r, last_r), (g, last_g), (b, last_b)].map(|ends| mix(ends).round() as u8));
                    }
                }
                [state, r, g, b, ..] if usize::from(state) < states => colours[usize::from(state)] = Some([r, g, b]),
                _ => {}
            }
        }
        for (state, name) in name_lines.iter().filter_map(|(_, line)| line.split_once(char::is_whitespace)) {
            if let Some(known) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
                *known = Some(crate::excerpt(name.trim()));
            }
        }
        Self { colours, names }
    }
}
