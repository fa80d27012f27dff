use proptest::prelude::*;
use teralife::{NAMED_RULES, Rule, Topology};

use crate::support::{any_rule, any_topology, seeded};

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
        ("W30", &["w30", "Rule 30"]),
        ("W184", &["rule184"]),
        ("2/2/25", &["Faders"]),
        ("LifeHistory", &["History", "B3/S23History", "lifehistory", "23/3 History"]),
        ("B36/S23Super", &["HighLifeSuper", "b36s23super"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "Bosco", "Bugs", "r5, c2, m1, s34..58, b34..45, nm"]),
        ("R3,C0,S0,7-12,B8", &["R3,C2,S7-9,0,10-12,B8,NM", "R3,C1,S0,7-12,B8"]),
        ("R2,C4,S,B3,N+", &["r2,c4,s,b3,n+"]),
        ("Langtons-Ant", &["Langton's Ant", "langtonsant"]),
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
fn a_refusal_names_the_rule_and_the_cause() {
    for (rule, cause) in [
        ("NoSuchRule", "no table of that name in ."),
        ("LifeInvestigator", "Investigator"),
        ("W111", "even"),
        ("W256", "254"),
        ("345/2/4History", "two states"),
        ("BoscoSuper", "range 1"),
        ("R501,C0,S1,B1", "1 to 500"),
        ("R251,C0,S1,B1,NL", "1 to 250"),
        ("R2,C0,S1,B25", "25 is too many"),
        ("R2,C0,S5-3,B1", "backwards"),
        ("R2,C0,S1,B1,NQ", "no neighbourhood"),
        ("R2,C0,S1,B1,N@ff", "6 digits"),
        ("R1,C3,S1,B1,NW111101111,01", "each of the 3 states"),
        ("R2,C3,S1,B0", "empty space"),
        ("R2,C257,S1,B1", "256"),
        ("R2,C0,X4,S1,B1", "is written"),
        ("B2o/S2m34H", "non-totalistic hexagonal"),
        ("23/03/4", "B0"),
        ("B3/S23:C0,10", "endless"),
        ("B3/S23:S10,12", ":S30"),
        ("B3/S23:T10+1,10+1", "one pair"),
        ("B3/S23:P10+1,10", "one pair"),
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

    #[test]
    fn a_grid_reads_back_as_itself(topology in any_topology()) {
        prop_assert_eq!(Topology::parse_rule(&format!("Life{}", topology.suffix())).unwrap().1.unwrap_or_default(), topology);
    }
}
