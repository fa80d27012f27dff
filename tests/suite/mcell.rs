use teralife::{Backend, Overrides, Pattern, Point};

use crate::golly::shape;
use crate::support::after;

#[test]
fn files_open_as_in_golly() {
    let folder = tempfile::tempdir().unwrap();
    for (settings, cells, rule, algorithm) in [
        ("#GAME Life\r\n#RULE 23/3\r\n#BOARD 20x15\r\n#WRAP 0", "..2A$.2A$\r\n#L ..A", "B3/S23:P20,15", "QuickLife"),
        ("#GAME Generations\n#RULE 345/2/40\n#BOARD 9x8\n#WRAP 1", "2AB$aC.A2$3A", "345/2/40:T9,8", "Generations"),
        ("#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0\n#RULE 0,3", "BA9C$10.C", "WireWorld", "RuleLoader"),
        (
            "#GAME Larger than Life\n#RULE R2,C0,M1,S4..9,B5..7,NM\n#BOARD 14x12\n#WRAP 0",
            "3AC$4A$A.2A",
            "R2,C0,M1,S4..9,B5..7,NM:P14,12",
            "Larger than Life",
        ),
    ] {
        let (input, output) = (folder.path().join("in.mcl"), folder.path().join("out.rle"));
        std::fs::write(&input, format!("#MCell 4.20\n{settings}\n#SPEED 20\n#D Some words.\n#L {cells}\n")).unwrap();
        let pattern = Pattern::load(&input, Overrides::default()).unwrap();
        assert_eq!((&*pattern.rule_text(), &pattern.credits.comments[..]), (rule, &["Some words.".to_owned()][..]));
        let arguments = ["-a", algorithm, "-s", "/usr/share/golly/Rules/", "-m", "30", "-i", "1", "-o"];
        std::process::Command::new("bgolly").args(arguments).args([&output, &input]).output().unwrap();
        let theirs = Pattern::load(&output, Overrides::default()).unwrap();
        assert_eq!(shape(after(&pattern, &Backend::Cpu, 30)), shape(theirs), "{rule}");
    }
}

#[test]
fn a_run_may_go_on_in_the_next_line() {
    let pattern: Pattern = "#MCell 4.00\n#L 1\n#L 2.A".parse().unwrap();
    assert_eq!(pattern.cells.to_cells(), [(Point::new(12, 0), 1)]);
}

#[test]
fn what_cannot_be_run_is_refused() {
    for (text, cause) in [
        ("#GAME 1-D totalistic\n#RULE R2,C0,M1,S1,B2\n#L A", "\"1-D totalistic\" rules are not supported"),
        ("#L 2A?", "'?'"),
        ("#L 99999999999999999999A", "too large"),
        ("#BOARD 2x2\n#L 3A", "would fit"),
        ("#L A\n#RULE 23/36", "before the cells"),
        ("#GAME Life", "no cells"),
    ] {
        let message = format!("#MCell 4.20\n{text}").parse::<Pattern>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
