//! Links that hold a world and how it is seen, in their fragment. `docs/web.md` gives the format.

mod source;

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use teralife::{
    BackendName, Colour, Count, EngineName, Error, Fill, Result, Setup, Theme, Topology, excerpt, invalid, parse_count,
};

pub use self::source::Source;
use self::source::usual_soup_size;
use super::preferences::own_colours;
use super::view::Outlook;
use crate::choices::{self, Speed};

const VERSION: &str = "1";
/// In characters.
const LONGEST: usize = 500_000;
/// What programs that pass a link on leave alone, and HTML needs no escape for.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b',').remove(b'/').remove(b':');

#[derive(Clone, Debug, PartialEq)]
pub struct Permalink {
    pub source: Source,
    /// Without one, the whole world is shown.
    pub outlook: Option<Outlook>,
    pub theme: Option<Theme>,
    pub speed: Speed,
    pub is_playing: bool,
    pub shows_panels: bool,
    /// These two count only when a page starts, and Share leaves them out.
    pub backend: BackendName,
    pub engine: EngineName,
}

impl Default for Permalink {
    fn default() -> Self {
        Self {
            source: Source::default(),
            outlook: Some(Outlook::default()),
            theme: None,
            speed: Speed::default(),
            is_playing: true,
            shows_panels: true,
            backend: BackendName::Auto,
            engine: EngineName::Auto,
        }
    }
}

/// The fragment of `text`, if that is an address as Share writes them.
pub fn fragment_in(text: &str) -> Option<&str> {
    let (page, fragment) = text.trim().split_once('#')?;
    (page.starts_with("http") && !page.contains(char::is_whitespace) && fragment.starts_with("v=")).then_some(fragment)
}

/// The fragment, without its `#`.
impl fmt::Display for Permalink {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = vec![("v", VERSION.to_owned())];
        if let Some(theme) = &self.theme {
            let hex = |Colour([red, green, blue])| format!("{red:02x}{green:02x}{blue:02x}");
            let colours = ["alive", "dead"].into_iter().zip(own_colours(theme));
            fields.push(("theme", theme.name.into()));
            fields.extend(colours.filter_map(|(name, colour)| Some((name, hex(colour?)))));
        }
        fields.extend(self.outlook.as_ref().map(|outlook| match outlook {
            Outlook::Area(area) => {
                ("view", format!("{},{},{},{}", area.min.x, area.min.y, area.size().x, area.size().y))
            }
            Outlook::Zoom(points) => ("zoom", points.to_string()),
            Outlook::Following => ("follow", "1".into()),
        }));
        fields.extend((self.speed != Speed::default()).then(|| ("speed", self.speed.to_string())));
        fields.extend((!self.is_playing).then(|| ("paused", "1".into())));
        fields.extend((!self.shows_panels).then(|| ("panels", "0".into())));
        let (Source::Soup { generation, .. } | Source::Pattern { generation, .. }) = &self.source;
        fields.extend((*generation != Count::ZERO).then(|| ("gen", generation.to_string())));
        // A file comes last, so that its checksum shows when a link has been cut short.
        match &self.source {
            Source::Soup { soup, size, changes, .. } => {
                fields.push(("rule", soup.topology(*size).rule_text(&soup.rule)));
                fields.extend(
                    soup.edges
                        .is_none()
                        .then(|| [("edges", "open".into()), ("size", size.to_string())])
                        .into_iter()
                        .flatten(),
                );
                fields.push(match soup.fill {
                    Fill::Density(density) => ("random", density.to_string()),
                    Fill::Cells(count) => ("cells", count.to_string()),
                });
                fields.push(("seed", soup.seed.to_string()));
                fields.extend(changes.as_ref().map(|file| ("changes", URL_SAFE_NO_PAD.encode(file))));
            }
            Source::Pattern { file, .. } => fields.push(("data", URL_SAFE_NO_PAD.encode(file))),
        }
        let spelled = fields.iter().map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, ESCAPED)));
        out.write_str(&Vec::from_iter(spelled).join("&"))
    }
}

impl FromStr for Permalink {
    type Err = Error;

    fn from_str(fragment: &str) -> Result<Self> {
        if fragment.len() > LONGEST {
            return Err(invalid!("it has {} characters, and the limit is {LONGEST}", fragment.len()));
        }
        let mut fields = Fields::of(fragment);
        if let Some(version) = fields.parse::<String>("v")?.filter(|version| version != VERSION) {
            return Err(invalid!("it has version {}, and this teralife reads version {VERSION}", excerpt(&version)));
        }
        let (source, is_usual_soup) = source_in(&mut fields)?;
        let outlooks = [
            fields.parse("view")?.map(Outlook::Area),
            fields.take("zoom", choices::cell_size)?.map(Outlook::Zoom),
            fields.take("follow", flag)?.filter(|&follows| follows).map(|_| Outlook::Following),
            is_usual_soup.then(Outlook::default),
        ];
        let (theme, alive, dead) = (fields.parse::<Theme>("theme")?, fields.parse("alive")?, fields.parse("dead")?);
        let theme = theme.or(alive.or(dead).map(|_| teralife::THEMES[0]));
        let link = Self {
            source,
            outlook: outlooks.into_iter().flatten().next(),
            theme: theme.map(|theme| theme.with_colours(alive, dead)),
            speed: fields.parse("speed")?.unwrap_or_default(),
            is_playing: !fields.take("paused", flag)?.unwrap_or(false),
            shows_panels: fields.take("panels", flag)?.unwrap_or(true),
            backend: fields.parse("backend")?.unwrap_or_default(),
            engine: fields.parse("engine")?.unwrap_or_default(),
        };
        match fields.0.first() {
            Some((name, _)) => Err(invalid!("\"{}\" is unknown, repeated or out of place", excerpt(name))),
            None => Ok(link),
        }
    }
}

/// Also whether it is a soup of no stated size.
fn source_in(fields: &mut Fields) -> Result<(Source, bool)> {
    let generation = fields.take("gen", parse_count)?.unwrap_or_default();
    let setup = Setup::new(fields.take("rule", Topology::parse_rule)?, fields.parse("size")?, fields.parse("edges")?)?;
    let pattern = match fields.take("data", file)? {
        None => fields.parse::<String>("pattern")?.map(String::into_bytes),
        data => data,
    };
    if let Some(file) = pattern {
        return Ok((Source::Pattern { file, setup, generation }, false));
    }
    let fill = match fields.take("random", choices::density)? {
        Some(density) => Some(Fill::Density(density)),
        None => fields.take("cells", choices::small_count)?.map(Fill::Cells),
    };
    let (soup, size) = setup
        .recipe(fill, fields.parse("seed")?)
        .ok_or_else(|| invalid!("a soup in a link needs a grid or the open plane"))?;
    let changes = fields.take("changes", file)?;
    Ok((Source::Soup { soup, size: size.unwrap_or_else(usual_soup_size), generation, changes }, size.is_none()))
}

/// The names and values that have yet to be taken.
struct Fields(Vec<(String, String)>);

impl Fields {
    fn of(fragment: &str) -> Self {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let pairs = fragment
            .split('&')
            .filter(|field| !field.is_empty())
            .map(|field| field.split_once('=').unwrap_or((field, "")));
        Self(pairs.map(|(name, value)| (decoded(name), decoded(value))).collect())
    }

    fn take<T, E: fmt::Display>(&mut self, name: &str, read: impl FnOnce(&str) -> Result<T, E>) -> Result<Option<T>> {
        let Some(index) = self.0.iter().position(|(given, _)| given == name) else { return Ok(None) };
        read(&self.0.remove(index).1).map(Some).map_err(|cause| invalid!("{name}: {cause}"))
    }

    fn parse<T: FromStr<Err: fmt::Display>>(&mut self, name: &str) -> Result<Option<T>> {
        self.take(name, str::parse)
    }
}

fn file(text: &str) -> Result<Vec<u8>, &'static str> {
    URL_SAFE_NO_PAD.decode(text).map_err(|_| "it is damaged or cut short")
}

/// A name alone counts as 1.
fn flag(text: &str) -> Result<bool, &'static str> {
    match text {
        "0" => Ok(false),
        "1" | "" => Ok(true),
        _ => Err("expected 0 or 1"),
    }
}
