use proptest::prelude::*;
use teralife::{NAMED_RULES, Rule, Topology};

use crate::support::{any_rule, seeded};

#[test]
fn every_spelling_gives_gollys_own() {
    let life_as_map = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for (canonical, spellings) in [
        (
            "B3/S23",
            &[
                "b3/s23",
                "23/3",
                "S23/B3",
                "b3s23",
                "s23b3",
                "B3_S23",
                " B3 / S32 ",
                "Life",
                "conway's life",
                "23/3/2",
                life_as_map,
            ][..],
        ),
        ("B2/S", &["B2", "/2", "b2s", "Seeds"]),
        ("B/S", &["/", "B/S"]),
        ("B3678/S34678", &["Day & Night", "day and night", "DayNight"]),
        ("345/2/4", &["B2/S345/C4", "B2/S345/4", "b2s345g4", "g4b2s345", "Star Wars"]),
        ("/2/3", &["Brian’s Brain", "briansbrain", "B2/S/C3"]),
        ("B2/S34H", &["34/2H", "b2s34h"]),
        ("34/2/4H", &["B2/S34H/4", "B2/S34/C4H"]),
        ("B13/S012V", &["012/13v"]),
        ("B2-a/S12", &["B2cekin/S12", "12/2-a"]),
        ("B2cin/S", &["B2nic/S"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B23/S", &["B2aceikn3/S", "B2-3/S"]),
    ] {
        for spelling in spellings {
            assert_eq!(spelling.parse::<Rule>().map(|rule| rule.to_string()).as_deref(), Ok(canonical), "{spelling}");
        }
    }
    for (name, rule) in NAMED_RULES {
        assert_eq!(name.parse::<Rule>().unwrap().to_string(), *rule);
    }
}

#[test]
fn what_is_not_built_is_refused_by_name() {
    for (rule, cause) in [
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("WireWorld", "rule tables"),
        ("W110", "Wolfram"),
        ("B2o/S2m34H", "non-totalistic hexagonal"),
        ("23/03/4", "B0"),
        ("B3/S23:C10,10", "cross-surface"),
        ("B3/S23:S10", "sphere"),
        ("B3/S23:T10+1,10", "shifted"),
        ("B3/S23:T0,10", "side of 0"),
        ("B3/S23:T9999999999,1", "limit"),
        ("B39/S23", "9 is too many"),
        ("B5/S2V", "5 is too many"),
        ("B1a/S", "1a"),
        ("23/3/257", "2 to 256"),
        ("MAPabc", "base64"),
        ("", "not a known name"),
        ("23", "not a known name"),
    ] {
        let message = Topology::parse_rule(rule).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(rule), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_rule_reads_back_as_itself(rule in any_rule()) {
        prop_assert_eq!(rule.to_string().parse::<Rule>(), Ok(rule));
    }
}
