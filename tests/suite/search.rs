//! Soup searches through the library: the soups, their census on each backend, and hauls.

use std::ops::Range;
use std::time::Duration;

use teralife::census::{Fate, Outcome};
use teralife::faults::Fault;
use teralife::search::{Haul, Listing, Search, Symmetry, Terms};
use teralife::{Backend, Error, Gpu, Point, Rule};

use crate::support::{backends, gpu};

fn terms(rule: &str, symmetry: &str) -> Terms {
    Terms::new(rule.parse().unwrap(), symmetry.parse().unwrap(), Some("k_test")).unwrap()
}

fn search(terms: &Terms, soups: Range<u64>, backend: &Backend) -> Haul {
    Search::start(Haul::new(terms.clone()), soups, backend).unwrap().finish().unwrap()
}

fn listings(terms: &Terms, soups: Range<u64>, backend: &Backend) -> Vec<Listing> {
    let mut search = Search::start_listing(Haul::new(terms.clone()), soups, backend).unwrap();
    search.wait(Duration::MAX).unwrap();
    search.take_listings()
}

/// By the general engine, which has nothing in common with a search's dishes.
fn on_the_plane(terms: &Terms, index: u64) -> Outcome {
    Outcome::of(&terms.soup(index).unwrap(), None, &Backend::Cpu, |_| true).unwrap()
}

fn assert_as_on_the_plane(terms: &Terms, soups: Range<u64>, backend: &Backend) {
    let listings = listings(terms, soups.clone(), backend);
    assert_eq!(Vec::from_iter(listings.iter().map(|listing| listing.index)), Vec::from_iter(soups));
    for Listing { index, objects } in listings {
        let entries = on_the_plane(terms, index).census.unwrap().entries;
        let mut expected = Vec::from_iter(entries.iter().map(|entry| (&entry.object, entry.count())));
        expected.sort_by_key(|(object, _)| &object.apgcode);
        let found = Vec::from_iter(objects.iter().map(|(object, count)| (&**object, *count)));
        assert_eq!(found, expected, "soup {index} of {terms}");
    }
}

#[test]
fn soups_are_catagolues() {
    // The SHA-256 of the id starts 7f f2 a0 59.
    let soup = Symmetry::default().soup("k_test1", Rule::life()).unwrap();
    let row = |y| (0..16).fold(0u16, |row, x| row << 1 | u16::from(soup.cells.get(Point::new(x, y))));
    assert_eq!([row(0), row(1)], [0x7ff2, 0xa059]);
    // These soups agree with apgsearch's, and must stay as they are.
    let populations =
        Symmetry::all().map(|symmetry| match on_the_plane(&terms("Life", &symmetry.to_string()), 1).fate {
            Fate::Settles { population, .. } => population,
            fate => panic!("{fate:?}"),
        });
    assert_eq!(Vec::from_iter(populations), [318, 160, 142, 134, 180, 40, 48, 72, 16, 20, 92, 280, 128, 62, 68, 44]);
    assert_eq!("h2_+1".parse::<Symmetry>().unwrap().to_string(), "D2_+1");
    assert!("C3".parse::<Symmetry>().unwrap_err().to_string().contains("D8_4"));
}

#[test]
fn every_symmetry_has_the_census_of_the_open_plane() {
    assert_as_on_the_plane(&terms("Life", "C1"), 0..1500, &Backend::Cpu);
    for symmetry in Symmetry::all().skip(1) {
        assert_as_on_the_plane(&terms("Life", &symmetry.to_string()), 0..100, &Backend::Cpu);
    }
}

/// One for each kind of circuit. The last is not isotropic.
const RULES: [&str; 7] = ["B36/S125", "B3/S2-i34q", "B0124/S012", "B2/S34H", "B3/S12V", "B368/S245", LOPSIDED];
const LOPSIDED: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAQ";

#[test]
fn every_kind_of_rule_has_it_too() {
    for rule in RULES {
        assert_as_on_the_plane(&terms(rule, "C1"), 0..150, &Backend::Cpu);
    }
}

#[test]
fn the_gpu_gives_the_hauls_of_the_cpu() {
    let cases = [("Life", "C1", 1500), ("Life", "D4_+2", 500), (RULES[1], "C2_4", 100), (RULES[2], "C1", 300)];
    for (rule, symmetry, soups) in cases {
        let [on_cpu, on_gpu] = backends().map(|backend| listings(&terms(rule, symmetry), 7..soups, &backend));
        assert_eq!(on_cpu, on_gpu, "{rule} {symmetry}");
    }
    let [on_cpu, on_gpu] = backends().map(|backend| search(&terms("Life", "C1"), 0..300, &backend));
    assert_eq!(on_cpu, on_gpu);
}

#[test]
fn soups_whose_ships_collide_or_that_never_settle_are_counted_alike() {
    let life = |symmetry, root| Terms::new(Rule::life(), symmetry, Some(root)).unwrap();
    for backend in backends() {
        // Gliders that leave the ash and meet far from it, a pair side by side, and a switch engine.
        assert_as_on_the_plane(&life("D4_+2".parse().unwrap(), "k_shared"), 110..111, &backend);
        for index in [70_869, 6280] {
            assert_as_on_the_plane(&life(Symmetry::default(), "k_a"), index..index + 1, &backend);
        }
    }
}

#[test]
fn the_longest_lived_soups_are_exact() {
    let terms = terms("Life", "C1");
    let lifespan = |index| match on_the_plane(&terms, index).fate {
        Fate::Settles { after, .. } => (std::cmp::Reverse(after), index),
        fate => panic!("{fate:?}"),
    };
    let mut all = Vec::from_iter((0..400).map(lifespan));
    all.sort();
    let haul = search(&terms, 0..400, &Backend::Cpu);
    let found = haul.longest_lived().iter().map(|life| (std::cmp::Reverse(life.generations), life.index));
    assert_eq!(Vec::from_iter(found), all[..Haul::SAMPLES]);
}

#[test]
fn separate_ranges_merge_exactly_and_others_are_refused() {
    let (life, part) = (terms("Life", "C1"), |terms: &Terms, soups| search(terms, soups, &Backend::Cpu));
    let mut merged = part(&life, 700..1000);
    merged.merge(part(&life, 0..300)).unwrap();
    assert_eq!(merged.lacks(0..2000), [300..700, 1000..2000]);
    let with_a_gap = merged.clone();
    let refusal = merged.merge(part(&life, 290..310)).unwrap_err().to_string();
    assert!(refusal.contains("290 to 299"), "{refusal}");
    assert!(merged.merge(part(&terms("Life", "D8_1"), 300..310)).unwrap_err().to_string().contains("D8_1"));
    assert_eq!(merged, with_a_gap);

    merged.merge(part(&life, 300..700)).unwrap();
    assert_eq!(merged, part(&life, 0..1000));
    assert_eq!(Search::start(with_a_gap, 0..1000, &Backend::Cpu).unwrap().finish().unwrap(), merged);
}

/// As version 1 stores it.
pub const STORED: &str = r#"{"format":"teralife-search","version":1,"rule":"B3/S23","symmetry":"C1","root":"k_test",
"soups":1,"ranges":[{"first":199,"soups":1}],"objects":[
{"apgcode":"xs4_33","name":"block","kind":"still life","period":1,"speed":null,"dx":0,"dy":0,
"count":15,"samples":["k_test199"]},
{"apgcode":"xq4_153","name":"glider","kind":"spaceship","period":4,"speed":"c/4 diagonal","dx":1,"dy":1,
"count":10,"samples":["k_test199"]},
{"apgcode":"xs6_696","name":"beehive","kind":"still life","period":1,"speed":null,"dx":0,"dy":0,
"count":8,"samples":["k_test199"]},
{"apgcode":"xp2_7","name":"blinker","kind":"oscillator","period":2,"speed":null,"dx":0,"dy":0,
"count":7,"samples":["k_test199"]},
{"apgcode":"xs5_253","name":"boat","kind":"still life","period":1,"speed":null,"dx":0,"dy":0,
"count":2,"samples":["k_test199"]},
{"apgcode":"xs6_356","name":"ship","kind":"still life","period":1,"speed":null,"dx":0,"dy":0,
"count":1,"samples":["k_test199"]},
{"apgcode":"xs7_2596","name":"loaf","kind":"still life","period":1,"speed":null,"dx":0,"dy":0,
"count":1,"samples":["k_test199"]},
{"apgcode":"xs8_6996","name":"pond","kind":"still life","period":1,"speed":null,"dx":0,"dy":0,
"count":1,"samples":["k_test199"]}],
"longest_lived":[{"soup":"k_test199","generations":1738}]}"#;

#[test]
fn a_stored_haul_opens_whole_and_a_damaged_one_is_refused() {
    let haul = Haul::from_json(STORED).unwrap();
    assert_eq!(haul, search(haul.terms(), haul.ranges()[0].clone(), &Backend::Cpu));
    assert_eq!(haul.to_json(), STORED.replace('\n', ""));
    for (from, to, cause) in [
        ("\"version\":1", "\"version\":2", "version 2"),
        ("teralife-search", "other", "format"),
        ("\"soups\":1,\"ranges\"", "\"soups\":2,\"ranges\"", "add up"),
        ("\"samples\":[\"k_test", "\"samples\":[\"k_test9", "not one of its soups"),
        ("xs4_33", "=1+1", "=1+1"),
        ("}]}", "}", "not a whole"),
    ] {
        let refusal = Haul::from_json(&STORED.replace(from, to)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_root_stays_text_in_a_table() {
    let terms = Terms::new(Rule::life(), Symmetry::default(), Some("=a,\"b\" ")).unwrap();
    let haul = search(&terms, 0..20, &Backend::Cpu);
    assert!(haul.to_csv().lines().skip(1).all(|row| row.contains(",\"'=a,\"\"b\"\" \",")), "{}", haul.to_csv());
    assert_eq!(Haul::from_json(&haul.to_json()).unwrap(), haul);
    assert!(Terms::new(Rule::life(), Symmetry::default(), Some("two\nlines")).is_err());
}

#[test]
fn rare_finds_and_explosions_are_reported() {
    let life = Terms::new(Rule::life(), Symmetry::default(), Some("k_a")).unwrap();
    let mut search = Search::start(self::search(&life, 0..1000, &Backend::Cpu), 6200..6300, &Backend::Cpu).unwrap();
    search.wait(Duration::MAX).unwrap();
    let finds = search.take_rare_finds();
    assert!(finds.iter().any(|(object, index)| object.label() == "block-laying switch engine" && *index == 6280));
    assert!(finds.iter().all(|(object, _)| object.period > Some(2)));

    let refusal = Search::start(Haul::new(terms("Seeds", "C1")), 0..1 << 40, &Backend::Cpu).err().unwrap();
    assert!(refusal.to_string().contains("explosive"), "{refusal}");
    let mut search = Search::start(Haul::new(terms("B37/S23", "C1")), 0..1 << 40, &Backend::Cpu).unwrap();
    while search.counts().find("zz_EXPLOSIVE").is_none_or(|find| find.count < 3) {
        search.wait(Duration::from_millis(50)).unwrap();
    }
    assert!(search.take_notice().unwrap().contains("partly explosive"));
}

#[test]
fn a_gpu_that_misbehaves_is_an_error_or_is_left_behind() {
    let (terms, faulty) = (terms("Life", "C1"), |fault, occasion| {
        let gpu = Gpu::on(gpu().adapter).unwrap();
        gpu.faults.plan(fault, occasion);
        gpu
    });
    for (fault, occasion) in
        [(Fault::Compile, 1), (Fault::Miscompile, 1), (Fault::Skip, 2), (Fault::Zeros, 3), (Fault::Lose, 4)]
    {
        let search = Search::start(Haul::new(terms.clone()), 0..500, &Backend::gpu(faulty(fault, occasion))).unwrap();
        assert!(matches!(search.finish(), Err(Error::GpuFailed(_) | Error::GpuUnfit { .. })), "{fault:?}");
    }
    // With less room it takes fewer dishes.
    let cramped = Backend::gpu(faulty(Fault::Allocate, 1));
    assert_eq!(search(&terms, 0..200, &cramped), search(&terms, 0..200, &Backend::Cpu));

    // The CPU takes back the soups that a lost GPU had, so that none is missing from the start of the range.
    let gpu = faulty(Fault::Lose, u64::MAX);
    let mut search = Search::start(Haul::new(terms), 0..1 << 40, &Backend::Prefer(gpu.clone())).unwrap();
    while search.gpu_name().is_none() {
        search.wait(Duration::from_millis(20)).unwrap();
    }
    search.wait(Duration::from_millis(100)).unwrap();
    gpu.device.destroy();
    while search.take_notice().is_none() {
        search.wait(Duration::from_millis(20)).unwrap();
    }
    let reached = search.counts().ranges().last().unwrap().end;
    while !search.counts().lacks(0..reached).is_empty() {
        search.wait(Duration::from_millis(20)).unwrap();
    }
}
