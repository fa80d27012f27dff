//! `census`, `search` and `merge` on the command line, and what they add to `run` and `identify`.

use std::fs;

use serde_json::json;

use crate::support::program::{Folder, refusal, succeeded};

#[test]
fn census_identify_and_run_agree_on_when_a_pattern_settles() {
    let folder = Folder::new();
    let table = folder.run("census --soup k_test1");
    assert!(table.starts_with("settles at generation 1947, leaving 318 cells"), "{table}");
    let census = folder.json("census r-pentomino");
    assert_eq!(
        [&census["settled"], &census["generation"], &census["population"]],
        [&json!(true), &json!(1103), &json!(116)]
    );
    assert_eq!(
        census["objects"][1],
        json!({
            "apgcode": "xq4_153", "name": "glider", "kind": "spaceship", "period": 4, "speed": "c/4 diagonal",
            "dx": 1, "dy": 1, "count": 6,
        })
    );
    let identity = folder.json("identify r-pentomino");
    assert_eq!(
        [&identity["kind"], &identity["after"], &identity["objects"]],
        [&json!("settles"), &json!(1103), &census["objects"]]
    );
    assert_eq!(folder.json("run r-pentomino --until settled")["generation"], 1103);
    assert_eq!(folder.json("census acorn --limit 100")["settled"], false);

    let world = "--size 90x70 --seed 3";
    assert_eq!(
        folder.json(&format!("run {world} --until Settled"))["generation"],
        folder.json(&format!("census {world}"))["generation"]
    );
    let gun = folder.json("identify gosper-glider-gun");
    assert_eq!(
        [&gun["kind"], &gun["period"], &gun["objects"][0]["name"]],
        [&json!("gun"), &json!(30), &json!("glider")]
    );
    let toad = folder.json("identify toad");
    assert_eq!(
        [&toad["apgcode"], &toad["heat"], &toad["bounding_box"]["width"]],
        [&json!("xp2_7e"), &json!(8.0), &json!(4)]
    );
}

#[test]
fn a_search_is_the_same_on_any_number_of_threads_and_in_every_form() {
    let (folder, search) = (Folder::new(), "search --soups 2000 --root k_test --symmetry D2_x");
    let on_threads = |threads, form| {
        succeeded(folder.command_with("RAYON_NUM_THREADS", threads, &format!("{search} {form}")).output().unwrap())
    };
    for form in ["", "--json", "--csv", "--each"] {
        assert_eq!(on_threads("1", form), on_threads("5", form), "{form}");
    }
    let (each, haul) = (on_threads("2", "--each"), folder.json(search));
    let entries = each.lines().flat_map(|line| line.split_once('\t').unwrap().1.split_whitespace());
    let blocks: u64 = entries.filter_map(|entry| entry.strip_prefix("xs4_33:")?.parse::<u64>().ok()).sum();
    assert_eq!((each.lines().count(), &haul["objects"][0]["count"]), (2000, &json!(blocks)));
    assert!(on_threads("2", "--csv").contains(&format!("\nxs4_33,block,still life,1,\"\",{blocks},\"k_test\",")));

    let rarest = haul["objects"].as_array().unwrap().last().unwrap();
    let soup = folder.run(&format!("census --soup {} --symmetry D2_x", rarest["samples"][0].as_str().unwrap()));
    assert!(soup.contains(rarest["apgcode"].as_str().unwrap()), "{soup}");
}

#[test]
fn files_merge_and_none_is_saved_over_with_loss() {
    let folder = Folder::new();
    let read = |name: &str| fs::read(folder.path(name)).unwrap();
    for arguments in ["300 -o a.json", "200 --first 300 -o b.json", "500 -o whole.json", "50 --first 280 -o c.json"] {
        folder.run(&format!("search --root k_test --soups {arguments}"));
    }
    // As Windows PowerShell saves what a program prints.
    let utf16 = ["\u{feff}", &String::from_utf8(read("b.json")).unwrap(), "\r\n"].concat();
    fs::write(folder.path("b.json"), Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    fs::write(folder.path("notes.txt"), "mine").unwrap();
    let before = [read("a.json"), read("c.json")];
    for (arguments, cause) in [
        ("merge a.json c.json", "overlap"),
        ("merge a.json a.json", "overlap"),
        ("merge a.json -o c.json", "would be lost"),
        ("merge a.json missing.json", "missing.json"),
        ("search --soups 9 --root other -o a.json", "would replace"),
        ("search --soups 9 --rule HighLife -o a.json", "would replace"),
        ("search --soups 9 -o notes.txt", "not a whole search result"),
        ("search --soups 9 -o nowhere/a.json", "nowhere"),
    ] {
        refusal(folder.command(arguments), 1, cause);
    }
    assert_eq!(([read("a.json"), read("c.json")], read("notes.txt")), (before, b"mine".into()));
    folder.run("merge b.json a.json -o a.json");
    assert_eq!(read("a.json"), read("whole.json"));
    assert_eq!(folder.names(), ["a.json", "b.json", "c.json", "notes.txt", "whole.json"]);
}

#[test]
fn wrong_options_are_refused() {
    let folder = Folder::new();
    for (arguments, status, cause) in [
        ("search", 2, "--soups"),
        ("search --soups -1", 2, "whole number"),
        ("search --soups 1e19 --first 1e19", 2, "2^64"),
        ("search --soups 9 --symmetry C3", 2, "D8_4"),
        ("search --soups 9 --rule /2/3", 2, "two states"),
        ("search --soups 9 --rule B3/S23:T40,40", 2, "open plane"),
        ("search --soups 1e12 --rule B2/S", 1, "explosive"),
        ("census bosco", 2, "range 1"),
        ("census glider --symmetry C2_1", 2, "cannot be used"),
        ("run --soup k_test1 --size 8x8 -g 1", 1, "outside"),
        ("run glider --until soon", 2, "settled"),
        ("run gosper-glider-gun --until settled -o a.rle", 1, "never settles: gun, period 30"),
    ] {
        refusal(folder.command(arguments), status, cause);
    }
    assert_eq!(folder.names(), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_search_survives_an_interruption_and_a_kill() {
    use std::process::Stdio;

    use teralife::search::Haul;

    use crate::support::program::{signal, wait_for};
    for (by, file, saved) in [("INT", "a.csv", "a.csv.unfinished.json"), ("KILL", "a.json", "a.json")] {
        let folder = Folder::new();
        let mut endless =
            folder.command_with("RAYON_NUM_THREADS", "1", &format!("search --soups 1e12 --symmetry D8_1 -o {file}"));
        let mut child = endless.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_for(saved, || folder.path(saved).exists().then_some(()));
        refusal(folder.command(&format!("search --soups 9 -o {file}")), 1, "another search");
        signal(by, child.id());
        assert_eq!(child.wait().unwrap().code(), (by == "INT").then_some(1));

        let haul = Haul::open(&folder.path(saved)).unwrap();
        let soups = haul.ranges().last().unwrap().end + 100;
        let resumed = folder.run(&format!("search --soups {soups} -o {file} --json"));
        let unbroken = format!("search --soups {soups} --symmetry D8_1 --root {} --json", haul.terms().root());
        assert_eq!(resumed, folder.run(&unbroken));
        assert_eq!(folder.names(), [file]);
    }
}
