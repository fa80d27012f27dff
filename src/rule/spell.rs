//! Writes a rule the way Golly does, so that Golly reads it back.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::table::{CENTRE, mirror, turn, with_count};
use super::{Neighbourhood, Rule, hensel};

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let isotropic = self.neighbourhood == Neighbourhood::Moore
            && self.table.is_unchanged_by(mirror)
            && self.table.is_unchanged_by(turn);
        let states = if self.states > 2 { format!("/{}", self.states) } else { String::new() };
        if !isotropic && !self.table.is_totalistic(self.neighbourhood) {
            return write!(out, "MAP{}{states}", self.base64());
        }
        let suffix = match self.neighbourhood {
            Neighbourhood::Moore => "",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::VonNeumann => "V",
        };
        let (birth, survival) = (self.conditions(0), self.conditions(CENTRE));
        if self.states > 2 {
            write!(out, "{survival}/{birth}{states}{suffix}")
        } else {
            write!(out, "B{birth}/S{survival}{suffix}")
        }
    }
}

impl Rule {
    fn conditions(&self, centre: u16) -> String {
        let mut text = String::new();
        for count in 0..=self.neighbourhood.mask().count_ones() {
            let letters_that = |alive: bool| -> String {
                let letters = hensel::letters(count).filter(|_| self.neighbourhood == Neighbourhood::Moore);
                letters.filter(|(_, block)| self.table.get(block | centre) == alive).map(|(letter, _)| letter).collect()
            };
            let (with, without) = (letters_that(true), letters_that(false));
            if with.is_empty() || without.is_empty() {
                if self.table.get(with_count(self.neighbourhood, count) | centre) {
                    text += &count.to_string();
                }
            } else if with.len() <= without.len() + 1 {
                text += &format!("{count}{with}");
            } else {
                text += &format!("{count}-{without}");
            }
        }
        text
    }

    fn base64(&self) -> String {
        let order = self.neighbourhood.map_order(self.states);
        let entries = 1u16 << order.len();
        let entry =
            |number: u16| u8::from(self.table.get((0..).zip(order).map(|(from, to)| (number >> from & 1) << to).sum()));
        let byte = |first: u16| (first..first + 8).fold(0, |byte, index| byte << 1 | entry(index));
        STANDARD_NO_PAD.encode((0..entries).step_by(8).map(byte).collect::<Vec<u8>>())
    }
}
