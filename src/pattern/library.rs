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
        Pattern::read(self.text().as_bytes(), self.name, overrides)
    }

    /// What a file of it would hold.
    pub fn text(&self) -> String {
        format!("#N {}\n{}", self.name, self.cells)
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
    built_in("Puffer train", "puffer, period 140, speed c/2",
        "#O Bill Gosper\n3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!"),
    built_in("Space rake", "rake, period 20, speed c/2",
        "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$\
        o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!"),
    built_in("Riley's breeder", "breeder: grows as the square of time",
        "#O Mitchell Riley\nb4o$o3bo$4bo$3bo8$94b4o$93bo3bo$97bo$96bo9$131b4o$130bo3bo$134bo$133bo4$131b2o$132bo$132bo$\
        131bo$130bo3$131b4o$130bo3bo$134bo$133bo!"),
    built_in("Max", "spacefiller: covers half the cells",
        "#O Tim Coe\n18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$12bo4bobo3b2o$4o5bobo4bo3bob3o$\
        o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$7bobobobobobo5b4o$bo2b2obo2bo2bo2b2obob2o3bo$o5b2o3bobobo3b2o5bo$\
        o3b2obob2o2bo2bo2bob2o2bo$4o5bobobobobobo$10b2obo2bo2bob2o2bo$13bo5b2o5bo$b2o9b2ob3obob2o3bo$\
        2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$5bobo2bobo3bo$4b2obo2b3o2bo$6b2o4b3o$7b3o$8bo!"),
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

/// Showpieces of other rules, with one at least for each family. The tests check each description.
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
    built_in("Diamond", "Brian's Brain: four fronts that never stop", "rule = /2/3\n2A$2A!"),
    built_in("Replicator", "HighLife: copies itself in 12 generations",
        "#O Nathan Thompson\nrule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!"),
    built_in("Fredkin's copier", "turns any shape into eight of it", "rule = B1357/S1357\n4o$o$3o$o$o!"),
    built_in("Ladders", "Life without Death: a growing crystal", "rule = B3/S012345678\nb2o$2o$bo!"),
    built_in("Snowflake", "hexagonal: grows with sixfold symmetry", "rule = B135/S0123456H\no!"),
    built_in("tlife", "non-totalistic: the T-tetromino flies", "rule = B3/S2-i34q\n3o$bo!"),
];
