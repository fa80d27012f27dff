//! Golly reads what teralife writes, and both get the same answer.

use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use teralife::{Backend, Overrides, Pattern, Point, Rule, Size, Soup, Topology};

use crate::support::*;

/// The cells up to translation, because bgolly writes no position.
pub fn shape(pattern: Pattern) -> Vec<(Point, u8)> {
    let corner = pattern.cells.bounds().map_or(Point::default(), |bounds| bounds.min);
    pattern.cells.moved(Point::default() - corner).to_cells()
}

pub fn in_golly(pattern: &Pattern, ending: &str, generations: u64) -> Pattern {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join(format!("in.{ending}")), folder.path().join("out.rle"));
    pattern.save(&input).unwrap();
    let algorithm = match (pattern.rule.states(), ending) {
        _ if !pattern.rule.suits_hashlife() => "Larger than Life",
        // This version has a table for LifeHistory, and reads none from a pattern.
        _ if pattern.rule.is_table() || pattern.rule.annotation().is_some() => "RuleLoader",
        (3.., _) => "Generations",
        (_, "mc") => "HashLife",
        _ => "QuickLife",
    };
    let mut command = Command::new("bgolly");
    let rules = match pattern.to_rle().unwrap().split_once("@RULE") {
        Some((_, table)) => {
            std::fs::write(folder.path().join(format!("{}.rule", pattern.rule)), format!("@RULE{table}")).unwrap();
            folder.path()
        }
        None => Path::new("/usr/share/golly/Rules"),
    };
    command.arg("-s").arg(rules.join(""));
    command.args([
        "-q",
        "-q",
        "-a",
        algorithm,
        "-m",
        &(pattern.generation + generations).to_string(),
        "-i",
        &generations.to_string(),
    ]);
    let ran = command
        .arg("-o")
        .arg(&output)
        .arg(&input)
        .output()
        .expect("these tests need bgolly, from Debian's golly package");
    assert!(output.exists(), "{}", String::from_utf8_lossy(&ran.stdout));
    Pattern::load(
        output,
        Overrides { rule: pattern.rule.is_table().then_some(pattern.rule), topology: Some(Topology::Plane) },
    )
    .unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_rules_agree(text in any_rule_text(), topology in any_topology(), seed: u64, generations in 1u64..30) {
        let pattern = soup(text.parse().unwrap(), topology, seed);
        let theirs = in_golly(&pattern, "rle", generations);
        prop_assert_eq!(theirs.rule, pattern.rule);
        prop_assert!(shape(theirs) == shape(after(&pattern, &Backend::Cpu, generations)));
    }
}

#[test]
fn a_long_soup_on_the_open_plane_agrees() {
    let pattern = Soup { edges: None, ..Soup::default() }.pattern(Size::new(600, 600).unwrap()).unwrap();
    assert!(shape(in_golly(&pattern, "rle", 20_000)) == shape(after(&pattern, &Backend::Cpu, 20_000)));
}

#[test]
fn long_runs_in_a_tree_agree() {
    // bgolly takes as many steps as a count's odd factor.
    for (rule, generations) in [
        ("Life", 733 << 12),
        ("B36/S125", 1 << 21),
        ("B2-a/S12", 70_000),
        ("B2/S34H", 100_003),
        ("23/3/4", 50_001),
        ("3457/357/5", 1001),
    ] {
        let pattern = Soup { rule: rule.parse().unwrap(), edges: None, ..Soup::default() }
            .pattern(Size::new(150, 150).unwrap())
            .unwrap();
        let mut world = in_tree(pattern.clone(), None);
        world.advance(generations).unwrap();
        assert!(shape(in_golly(&pattern, "mc", generations)) == shape(world.to_pattern().unwrap()), "{rule}");
    }
}

#[test]
fn golly_runs_on_from_a_tree_beyond_64_bits() {
    let folder = tempfile::tempdir().unwrap();
    let (mut gun, path) = (in_tree(built_in("gosper glider gun"), None), folder.path().join("far.mc"));
    gun.advance_to(&teralife::parse_count("1e25").unwrap()).unwrap();
    gun.snapshot().unwrap().save(&path).unwrap();
    let (step, end) =
        (teralife::parse_count("2^90").unwrap(), gun.exact_generation() + teralife::parse_count("2^90").unwrap());
    gun.advance_to(&end).unwrap();
    let arguments = ["-a", "HashLife", "-i", &step.to_string(), "-m", &end.to_string()].map(String::from);
    let said = Command::new("bgolly").args(arguments).arg(path).output().unwrap().stdout;
    let said = String::from_utf8(said).unwrap().replace(',', "");
    assert_eq!(said.lines().last(), Some(&*format!("{end}: {}", gun.exact_population().unwrap())));
}

#[test]
fn golly_opens_every_format() {
    let grid = Topology::Grid(Size::new(90, 70).unwrap(), teralife::Edges::Dead);
    for (rule, topology, endings) in [
        (Rule::life(), Topology::Plane, &["rle", "rle.gz", "mc", "cells", "lif"][..]),
        ("HighLife".parse().unwrap(), grid, &["rle", "mc"]),
        ("345/2/40".parse().unwrap(), grid, &["rle", "mc"]),
    ] {
        let mut pattern = after(&soup(rule, topology, 3), &Backend::Cpu, 60);
        pattern.credits = built_in("glider").credits;
        pattern.credits.comments = vec!["o".repeat(30_000), "2 bob ".repeat(5000)];
        for ending in endings {
            pattern.generation = if ["cells", "lif"].contains(ending) { 0 } else { 60 };
            assert!(
                shape(in_golly(&pattern, ending, 20)) == shape(after(&pattern, &Backend::Cpu, 20)),
                "{rule} as {ending}"
            );
        }
    }
}

#[test]
fn wolframs_rules_history_and_the_built_in_tables_agree() {
    let wolfram = (2..256).step_by(14).chain([30, 110]).map(|number| format!("W{number}"));
    for rule in
        ["LifeHistory", "WireWorld", "Langtons-Ant", "Langtons-Loops"].map(String::from).into_iter().chain(wolfram)
    {
        let is_wolfram = rule.starts_with('W') && rule != "WireWorld";
        for seed in 0..if is_wolfram { 1 } else { 12 } {
            let pattern = soup(rule.parse().unwrap(), Topology::parse_rule("Life:T200,150").unwrap().1.unwrap(), seed);
            assert!(shape(in_golly(&pattern, "rle", 9)) == shape(after(&pattern, &Backend::Cpu, 9)), "{rule} {seed}");
        }
    }
}
