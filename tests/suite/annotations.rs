//! History and Super: marks are kept unless a plain rule is asked for.

use teralife::{Backend, Behaviour, Format, Overrides, Pattern, Point, Rule, Snapshot, Topology, identify};

use crate::support::*;

fn states(pattern: &Pattern) -> Vec<u8> {
    pattern.cells.to_cells().into_iter().map(|(_, state)| state).collect()
}

#[test]
fn marks_survive_every_format_that_has_room_and_the_others_are_refused() {
    for rule in ["LifeHistory", "B2/S34HSuper", "MAPFgFoF2gXgH5oF4B+gH4A6AHistory", "W30History", "BoscoHistory"] {
        let pattern = soup(rule.parse().unwrap(), Topology::Plane, 5);
        for format in [Format::Rle, Format::Macrocell] {
            let mut file = Vec::new();
            pattern.write(format, &mut file, "file").unwrap();
            assert_eq!(Pattern::read(&file[..], "file", Overrides::default()).unwrap(), pattern);
        }
        assert!(pattern.write(Format::Plaintext, Vec::new(), "file").unwrap_err().to_string().contains("2 states"));
    }
}

#[test]
fn another_rule_strips_the_marks_that_it_lacks() {
    let text = "x = 10, y = 1, rule = LifeSuper\nABCDEFGHIJ!";
    for (rule, kept) in [("Life", &[1; 5][..]), ("Star Wars", &[1; 5]), ("HighLifeHistory", &[1, 2, 3, 4, 5, 6, 1, 1])]
    {
        let rule: Rule = rule.parse().unwrap();
        let read = Pattern::read(text.as_bytes(), "text", Overrides { rule: Some(rule), topology: None }).unwrap();
        assert_eq!(states(&read), kept);
        let marked: Pattern = text.parse().unwrap();
        for Snapshot { cells, .. } in [in_tree(marked.clone(), None).snapshot().unwrap(), marked.clone().into()] {
            assert_eq!(cells.under_rule(&marked.rule, &rule).unwrap().into_bitmap().unwrap(), read.cells);
        }
    }
}

#[test]
fn identify_looks_past_trails_but_heeds_walls() {
    let behaviour = |cells: &str| {
        identify(&format!("rule = LifeHistory\n{cells}").parse().unwrap(), 100, &Backend::Cpu, || true).unwrap()
    };
    assert_eq!(behaviour(".C$2.A$3A!"), Behaviour::Repeats { after: 0, period: 4, displacement: Point::new(1, 1) });
    assert_eq!(behaviour("2AF$2AF!"), Behaviour::DiesOut { after: 2 });
}
