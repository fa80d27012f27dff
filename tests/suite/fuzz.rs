//! Damaged input must give an error or a pattern that survives saving, and never a panic.

use proptest::prelude::*;
use teralife::search::Haul;
use teralife::{Format, Overrides, Pattern, Topology};

use crate::arrays::{npy, png};
use crate::formats::GLIDERS;
use crate::search::STORED;
use crate::support::{any_rule_text, seeded};

const SPLINTERS: [&str; 27] = [
    "> ",
    "[code]",
    "```",
    "[/",
    "]",
    "\n",
    "\r",
    "$",
    "!",
    "#",
    "é",
    "\u{a0}",
    "/",
    ":T",
    ":K*",
    ",",
    "-",
    "=",
    " ",
    "0",
    "9",
    "1152921504606846976",
    "#CXRLE Pos=",
    "#P ",
    "#G",
    "yO",
    "rule=",
];

fn damaged(text: impl Strategy<Value: Into<Vec<u8>>>) -> impl Strategy<Value = Vec<u8>> {
    let insertion =
        prop_oneof![prop::sample::select(&SPLINTERS).prop_map(Vec::from), prop::collection::vec(any::<u8>(), 0..2)];
    (text, prop::collection::vec((any::<prop::sample::Index>(), 0usize..4, insertion), 1..5)).prop_map(
        |(text, wounds)| {
            let mut bytes = text.into();
            for (place, removed, inserted) in wounds {
                let at = place.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + removed), inserted);
            }
            bytes
        },
    )
}

fn binary_files() -> impl Strategy<Value = Vec<u8>> {
    let pbm = b"P4\n#D teralife/2 Pos=-5,-1 Gen=7 Rule=B3/S23:T10,2\n10 2\n\x0a\xff\x80\x3f".into();
    prop::sample::select(vec![npy("'<i2'", "(2, 1)", &[1, 0, 0, 0]), png(&[[0, 255], [200, 255], [0, 0]]), pbm])
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn pattern_files(bytes in prop_oneof![4 => damaged(prop::sample::select(GLIDERS)), 1 => damaged(binary_files())]) {
        if let Ok(pattern) = Pattern::read(&bytes[..], "file", Overrides::default()) {
            for format in [Format::Rle, Format::Macrocell] {
                let mut saved = Vec::new();
                if let Err(refusal) = pattern.write(format, &mut saved, "saved") {
                    prop_assert!(refusal.to_string().contains("too large for RLE"));
                    continue;
                }
                let back = Pattern::read(&saved[..], "saved", Overrides::default()).unwrap();
                prop_assert_eq!((back.rule_text(), back.generation), (pattern.rule_text(), pattern.generation));
                prop_assert!(back.cells == pattern.cells);
            }
        }
    }

    #[test]
    fn search_results(bytes in damaged(Just(STORED.to_owned()))) {
        if let Ok(haul) = Haul::from_json(&String::from_utf8_lossy(&bytes)) {
            prop_assert_eq!(haul.to_csv().lines().count(), 1 + haul.finds().len());
            prop_assert_eq!(Haul::from_json(&haul.to_json()).unwrap(), haul);
        }
    }

    #[test]
    fn rules(bytes in damaged(any_rule_text())) {
        if let Ok((rule, topology)) = Topology::parse_rule(&String::from_utf8_lossy(&bytes)) {
            let (back, shape) = Topology::parse_rule(&format!("{rule}{}", topology.unwrap_or_default().suffix())).unwrap();
            prop_assert_eq!((back, shape.unwrap_or_default()), (rule, topology.unwrap_or_default()));
        }
    }
}
