//! The classic patterns that are built in.

use super::{Overrides, Pattern};
use crate::Result;

/// A pattern that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltIn {
    /// What it is called.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    cells: &'static str,
}

impl BuiltIn {
    /// Finds one by name. Case, spaces and punctuation do not matter.
    pub fn named(name: &str) -> Option<Self> {
        let letters = |name: &str| name.to_lowercase().replace([' ', '-', '_', '\''], "");
        Self::all().find(|built_in| letters(built_in.name) == letters(name))
    }

    /// Those of [`BUILT_IN`], and then the [`EXAMPLES`].
    pub fn all() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().chain(EXAMPLES).copied()
    }

    /// Its cells.
    pub fn pattern(&self, overrides: Overrides) -> Result<Pattern> {
        Pattern::read(format!("#N {}\n{}", self.name, self.cells).as_bytes(), self.name, overrides)
    }
}

const fn built_in(name: &'static str, about: &'static str, cells: &'static str) -> BuiltIn {
    BuiltIn { name, about, cells }
}

/// The classic patterns of Conway's Life. The tests check each description.
#[rustfmt::skip]
pub const BUILT_IN: &[BuiltIn] = &[
    built_in("Glider", "spaceship, period 4, speed c/4 diagonal", "bo$2bo$3o!"),
    built_in("LWSS", "spaceship, period 4, speed c/2", "xq4_6frc"),
    built_in("MWSS", "spaceship, period 4, speed c/2", "xq4_27dee6"),
    built_in("HWSS", "spaceship, period 4, speed c/2", "xq4_27deee6"),
    built_in("Loafer", "spaceship, period 7, speed c/7", "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    built_in("Copperhead", "spaceship, period 10, speed c/10",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    built_in("Weekender", "spaceship, period 7, speed 2c/7",
        "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!"),
    built_in("Gosper glider gun", "gun, period 30",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
    built_in("Simkin glider gun", "gun, period 120",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!"),
    built_in("R-pentomino", "methuselah, settles at 1103", "b2o$2o$bo!"),
    built_in("Acorn", "methuselah, settles at 5206", "bo$3bo$2o2b3o!"),
    built_in("Rabbits", "methuselah, settles at 17331", "o3b3o$3o2bo$bo!"),
    built_in("B-heptomino", "methuselah, settles at 148", "ob2o$3o$bo!"),
    built_in("Pi-heptomino", "methuselah, settles at 173", "3o$obo$obo!"),
    built_in("Thunderbird", "methuselah, settles at 243", "3o2$bo$bo$bo!"),
    built_in("Diehard", "methuselah, dies out at 130", "6bo$2o$bo3b3o!"),
    built_in("Blinker", "oscillator, period 2", "xp2_7"),
    built_in("Toad", "oscillator, period 2", "xp2_7e"),
    built_in("Beacon", "oscillator, period 2", "xp2_318c"),
    built_in("Clock", "oscillator, period 2", "xp2_2a54"),
    built_in("Pulsar", "oscillator, period 3", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
    built_in("Octagon 2", "oscillator, period 5", "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!"),
    built_in("Figure eight", "oscillator, period 8", "3o$3o$3o$3b3o$3b3o$3b3o!"),
    built_in("Kok's galaxy", "oscillator, period 8", "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
    built_in("Tumbler", "oscillator, period 14", "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
    built_in("Pentadecathlon", "oscillator, period 15", "xp15_4r4z4r4"),
    built_in("Queen bee shuttle", "oscillator, period 30", "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    built_in("Block", "still life", "xs4_33"),
    built_in("Beehive", "still life", "xs6_696"),
    built_in("Loaf", "still life", "xs7_2596"),
    built_in("Boat", "still life", "xs5_253"),
    built_in("Eater", "still life", "xs7_178c"),
];

/// A starting pattern for each of the other families of rules. The tests check each description.
#[rustfmt::skip]
pub const EXAMPLES: &[BuiltIn] = &[
    built_in("Bosco", "Larger than Life: a blob that sends out bugs",
        "rule = 5,34,45,34,58\n2bob3obo3b2obo$2o4b3o$obo4b3o5bo$b2ob3obob2o2bo$3obob3o2b4o$bo2bobo2bo2bo$4bo4b3o$b2obo2bo\
        b2obo2bo$3bobo3b2o3b2o$bo3bo3b2ob2o$b4obo7bo$o5bob4obo$2o2bobobob3o$2obob2o2b2o2bobo$5bo2b3ob2o$b2o4bobo\
        bo2b2o!"),
    built_in("WireWorld", "two clocks and an exclusive-or gate",
        "rule = WireWorld\n.BA3C$C5.9C$.5C9.C$14.4C$14.C2.20C$14.4C$.8C6.C$C8.6C$.BA6C!"),
    built_in("Langton's ant", "builds a highway after 10,000 steps", "rule = Langtons-Ant\nB!"),
    built_in("Langton's loops", "copies itself every 151 generations",
        "rule = Langtons-Loops\n.8B$BAG.AD.ADB$B.6B.B$BGB4.BAB$BAB4.BAB$B.B4.BAB$BGB4.BAB$BA6BA5B$B.GA.GA.G5AB$.1\
        3B!"),
    built_in("LifeHistory", "the R-pentomino, and all the ground it covers", "rule = LifeHistory\n.2C$2C$.C!"),
    built_in("LifeSuper", "two R-pentominoes that leave their own colours",
        "rule = LifeSuper\n.2I57.2K$2I59.2K$.I59.K!"),
    built_in("Rule 30", "one-dimensional: each row follows from the last", "rule = W30\no!"),
    built_in("Star Wars", "Generations: a spark that builds and fires", "rule = 345/2/4\n.A2.A$.A2.A$2A2.2A$2A2.2A$.A2.A$.A2.A!"),
    built_in("Snowflake", "hexagonal: grows with sixfold symmetry", "rule = B135/S0123456H\no!"),
    built_in("tlife", "non-totalistic: the T-tetromino flies", "rule = B3/S2-i34q\n3o$bo!"),
];
