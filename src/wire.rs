//! Serde for the types that cannot derive it.
//!
//! It lets a browser's workers, which share no memory, pass worlds to one another. It is no stored format, and may change.

use bytemuck::{cast_slice, pod_collect_to_vec};
use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::{ByteBuf, Bytes};

use crate::census::{Entry, Object};
use crate::error::invalid;
use crate::search::Haul;
use crate::world::{Form, tile};
use crate::{Bitmap, Cells, Format, Overrides, Point, Rect, Result, Rule, Size, Snapshot};

/// Has a type travel as the `$plain` one.
macro_rules! travels_as {
    ($type:ty, $plain:ty, $pack:expr, $unpack:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let pack: fn(&Self) -> Result<$plain> = $pack;
                pack(self).map_err(S::Error::custom)?.serialize(out)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let unpack: fn($plain) -> Result<Self> = $unpack;
                unpack(Deserialize::deserialize(input)?).map_err(D::Error::custom)
            }
        }
    };
}

travels_as!(Size, [u32; 2], |size| Ok([size.width(), size.height()]), |[width, height]| Size::new(
    width.into(),
    height.into()
));
travels_as!(Rule, (String, Option<String>), pack_rule, unpack_rule);
// The rule goes along for the sake of its table.
travels_as!(Haul, (Rule, String), |haul| Ok((haul.terms().rule(), haul.to_json())), |(_, json)| Haul::from_json(&json));
// An object's own form has fields that are never read, which only JSON can pass over.
travels_as!(Entry, (String, Option<u64>, Point, Vec<Rect>), pack_entry, unpack_entry);

fn pack_rule(rule: &Rule) -> Result<(String, Option<String>)> {
    Ok((rule.to_string(), rule.table().and_then(|table| table.text.clone())))
}

fn unpack_rule((name, table): (String, Option<String>)) -> Result<Rule> {
    match table {
        Some(text) => Rule::from_table(&name, &text).map_err(|flaw| invalid!("{}", flaw.cause)),
        None => Rule::built_in(&name).ok_or_else(|| invalid!("{name} is no rule")),
    }
}

fn pack_entry(Entry { object, places }: &Entry) -> Result<(String, Option<u64>, Point, Vec<Rect>)> {
    Ok((object.apgcode.clone(), object.period, object.displacement, places.clone()))
}

fn unpack_entry((apgcode, period, displacement, places): (String, Option<u64>, Point, Vec<Rect>)) -> Result<Entry> {
    Ok(Entry { object: Object { apgcode, period, displacement }, places })
}

#[derive(Serialize, Deserialize)]
enum PlainCells<B> {
    Bitmap { origin: Point, bitplanes: usize, tiles: Vec<(Point, B)> },
    Macrocell(ByteBuf),
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let plain = match &self.0 {
            Form::Bitmap(Bitmap { origin, bitplanes, tiles }) => {
                let tiles = tiles.iter().map(|(&position, tile)| (position, Bytes::new(cast_slice(tile)))).collect();
                PlainCells::Bitmap { origin: *origin, bitplanes: *bitplanes, tiles }
            }
            Form::Tree(tree) => {
                PlainCells::Macrocell(macrocell_of(self, tree.forest.bitplanes).map_err(S::Error::custom)?.into())
            }
        };
        plain.serialize(out)
    }
}

fn macrocell_of(cells: &Cells, bitplanes: usize) -> Result<Vec<u8>> {
    let (rule, mut text) = (Rule::for_any_bits_of(1 << bitplanes), Vec::new());
    Snapshot { cells: cells.clone(), rule, ..Snapshot::default() }.write(Format::Macrocell, &mut text, "a tree")?;
    Ok(text)
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match PlainCells::<ByteBuf>::deserialize(input)? {
            PlainCells::Bitmap { origin, bitplanes, tiles } => {
                let is_whole = |(_, bytes): &(_, ByteBuf)| bytes.len() as u64 == tile::bytes(1, bitplanes);
                if !(1..=tile::MOST_BITPLANES).contains(&bitplanes) || !tiles.iter().all(is_whole) {
                    return Err(D::Error::custom("a tile has the wrong size"));
                }
                let tiles = tiles.into_iter().map(|(position, bytes)| (position, pod_collect_to_vec(&bytes).into()));
                Ok(Bitmap { origin, bitplanes, tiles: tiles.collect() }.into())
            }
            PlainCells::Macrocell(text) => {
                Ok(Snapshot::read(&text[..], "a tree", Overrides::default()).map_err(D::Error::custom)?.cells)
            }
        }
    }
}
