//! What rules and their states are called.

/// Rules known by name. Case, spaces and punctuation in a name do not matter.
pub const NAMED_RULES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Coral", "B3/S45678"),
    ("Diamoeba", "B35678/S5678"),
    ("DryLife", "B37/S23"),
    ("Gnarl", "B1/S1"),
    ("Long Life", "B345/S5"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Replicator", "B1357/S1357"),
    ("Serviettes", "B234/S"),
    ("Assimilation", "B345/S4567"),
    ("Coagulations", "B378/S235678"),
    ("Stains", "B3678/S235678"),
    ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"),
    ("Just Friends", "B2-a/S12"),
    ("tlife", "B3/S2-i34q"),
    ("Hexagonal Life", "B2/S34H"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Bloomerang", "234/34678/24"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Faders", "2/2/25"),
    ("Banners", "2367/3457/5"),
    ("BelZhab", "23/23/8"),
    ("Burst", "0235678/3468/9"),
    ("Caterpillars", "124567/378/4"),
    ("Cooties", "23/2/8"),
    ("Lines", "012345/458/3"),
    ("Nova", "45678/2478/25"),
    ("Prairie on Fire", "345/34/6"),
    ("RainZha", "2/23/8"),
    ("Spirals", "2/234/5"),
    ("Sticks", "3456/2/6"),
    ("Swirl", "23/34/8"),
    ("Transers", "345/26/5"),
    ("Wanderers", "345/34678/5"),
    ("Worms", "3467/25/6"),
    ("Xtasy", "1456/2356/16"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("Majorly", "R7,C0,M1,S113..225,B113..225,NM"),
    ("Modern Art", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
    ("WireWorld", "WireWorld"),
    ("Langton's Ant", "Langtons-Ant"),
    ("Langton's Loops", "Langtons-Loops"),
    ("Rule 30", "W30"),
    ("Rule 90", "W90"),
    ("Rule 110", "W110"),
];

/// Further names, each beside the one in [`NAMED_RULES`] that it stands for.
const ALIASES: &[(&str, &str)] = &[
    ("Conway", "Life"),
    ("Conway's Life", "Life"),
    ("Game of Life", "Life"),
    ("Day and Night", "Day & Night"),
    ("Move", "Morley"),
    ("Flakes", "Life without Death"),
    ("Persian Rug", "Serviettes"),
    ("Bosco", "Bosco's Rule"),
    ("Bugs", "Bosco's Rule"),
    ("Langton's Loop", "Langton's Loops"),
];

fn is_same(name: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(name) == letters(other)
}

/// The notation, or the built-in table, that a name stands for.
pub fn meaning(name: &str) -> Option<&'static str> {
    let find = |table: &[(&str, &'static str)], name: &str| {
        table.iter().find(|(known, _)| is_same(known, name)).map(|&(_, meaning)| meaning)
    };
    find(NAMED_RULES, find(ALIASES, name).unwrap_or(name))
}

#[rustfmt::skip]
const ANNOTATED: [&str; 26] = [
    "dead", "alive", "trail", "marked, alive", "marked, dead", "alive from the start", "wall",
    "end of trails, alive", "end of trails, dead", "alive, with a second trail", "second trail",
    "alive, with a third trail", "third trail", "alive, with no trail", "fading label", "alive, with no trail",
    "label that life clears", "alive, with no trail", "label that flashes", "alive, with no trail",
    "label that flashes", "alive, with no trail", "label that flashes", "alive, with no trail",
    "hidden label", "alive, with no trail",
];

pub fn of_state(state: u8, is_annotated: bool) -> Option<&'static str> {
    if is_annotated || state < 2 { ANNOTATED.get(usize::from(state)).copied() } else { Some("dying") }
}
