//! Writes a rule the way Golly does, so that Golly reads it back.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::block::Block;
use super::truth::{CENTRE, Truth, with_count};
use super::{Annotation, Family, Neighbourhood, Rule, hensel};

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.family {
            // Golly's colours, and older programs, know these two only by this name.
            family if self.annotation.is_some() && family == Self::life().family => out.write_str("Life"),
            Family::Block(block) => block.spell(self.annotation.is_some(), out),
            Family::Ranged(rule) => rule.0.fmt(out),
            Family::Table(table) => table.0.fmt(out),
        }?;
        out.write_str(match self.annotation {
            None => "",
            Some(Annotation::History) => "History",
            Some(Annotation::Super) => "Super",
        })
    }
}

impl Block {
    fn spell(&self, is_annotated: bool, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_moore = self.neighbourhood == Neighbourhood::Moore;
        let states = if self.states > 2 { format!("/{}", self.states) } else { String::new() };
        if !(is_moore && self.truth.is_isotropic() || self.truth.is_totalistic(self.neighbourhood)) {
            let number = (0..8).map(|above| u8::from(self.truth.get(above << 6)) << above).sum();
            // Golly takes Wolfram's numbers only by themselves.
            let has_more_states = self.states > 2 || is_annotated;
            return match is_moore && !has_more_states && number % 2 == 0 && self.truth == Truth::wolfram(number) {
                true => write!(out, "W{number}"),
                false => write!(out, "MAP{}{states}", self.base64(has_more_states)),
            };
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

    fn conditions(&self, centre: u16) -> String {
        let mut text = String::new();
        for count in 0..=self.neighbourhood.mask().count_ones() {
            let letters_that = |alive: bool| -> String {
                let letters = hensel::letters(count).filter(|_| self.neighbourhood == Neighbourhood::Moore);
                letters.filter(|(_, block)| self.truth.get(block | centre) == alive).map(|(letter, _)| letter).collect()
            };
            let (with, without) = (letters_that(true), letters_that(false));
            if with.is_empty() || without.is_empty() {
                if self.truth.get(with_count(self.neighbourhood, count) | centre) {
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

    fn base64(&self, has_more_states: bool) -> String {
        let order = self.neighbourhood.map_order(has_more_states);
        let entries = 1u16 << order.len();
        let entry =
            |number: u16| u8::from(self.truth.get((0..).zip(order).map(|(from, to)| (number >> from & 1) << to).sum()));
        let byte = |first: u16| (first..first + 8).fold(0, |byte, index| byte << 1 | entry(index));
        STANDARD_NO_PAD.encode((0..entries).step_by(8).map(byte).collect::<Vec<u8>>())
    }
}
