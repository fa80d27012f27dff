use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::program::{Folder, refusal, succeeded};

#[test]
fn run_reports_and_writes_on_both_backends() {
    let folder = Folder::new();
    for backend in ["cpu", "gpu"] {
        let report =
            folder.json(&format!("run r-pentomino -g 1103 --backend {backend} -o {backend}.rle -o {backend}.mc.gz"));
        assert_eq!((&report["generation"], &report["population"]), (&json!(1103), &json!(116)));
        assert_eq!(
            (&report["rule"], &report["backend"], &report["seed"]),
            (&json!("B3/S23"), &json!(backend), &json!(null))
        );
        assert_eq!(report["bounding_box"], json!({ "x": -240, "y": -258, "width": 501, "height": 525 }));
        assert_eq!(report["adapter"].is_string(), backend == "gpu");
    }
    assert_eq!(folder.run("run cpu.rle -g 5 -o -"), folder.run("run gpu.mc.gz -g 5 -o -"));
    assert_eq!(folder.json("run cpu.rle -g 1e3")["generation"], 2103);
}

#[test]
fn a_drawn_seed_is_reported_and_repeats_the_soup() {
    let folder = Folder::new();
    let first = folder.json("run --size 200x100 --random 0.4 -g 30 -o drawn.rle");
    let again = folder
        .run(&format!("run --rule B3/S23:T200,100 --random 0.4 --seed {} -g 30 --backend gpu -o -", first["seed"]));
    assert_eq!(again, std::fs::read_to_string(folder.path("drawn.rle")).unwrap());
    assert_eq!(folder.json("run --size 50x50 --cells 123 -g 0")["population"], 123);
}

#[test]
fn the_options_choose_the_world() {
    let folder = Folder::new();
    folder.run("run glider --size 30x20 -g 0 -o torus.rle");
    for (arguments, rule) in [
        ("glider", "B3/S23"),
        ("glider --size 30x20 --edges dead", "B3/S23:P30,20"),
        ("glider --rule highlife:T9", "B36/S23:T9,9"),
        ("torus.rle --rule seeds", "B2/S:T30,20"),
        ("torus.rle --edges dead", "B3/S23:P30,20"),
        ("torus.rle --edges open", "B3/S23"),
        ("--size 8x8 --edges open", "B3/S23"),
    ] {
        assert_eq!(folder.json(&format!("run {arguments} -g 1"))["rule"], rule, "{arguments}");
    }
}

#[test]
fn standard_input_stats_and_identify() {
    let folder = Folder::new();
    let mut child = folder
        .command("run - -g 5 --every 2 --stats s.csv")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"#CXRLE Gen=10\nb2o$2o$bo!").unwrap();
    assert!(succeeded(child.wait_with_output().unwrap()).contains("generation 15"));
    assert_eq!(std::fs::read_to_string(folder.path("s.csv")).unwrap(), "generation,population\n10,5\n12,7\n14,8\n");

    let found = folder.json("identify xq4_153");
    assert_eq!(
        [&found["kind"], &found["period"], &found["dx"], &found["dy"]],
        [&json!("spaceship"), &json!(4), &json!(1), &json!(-1)]
    );
    assert_eq!(folder.run("identify diehard"), "dies out after 130 generations\n");
}

#[test]
fn identify_counts_from_the_file_and_gives_up_on_explosions() {
    let folder = Folder::new();
    folder.run("run pi-heptomino -g 100 -o pi.rle");
    assert_eq!(folder.json("identify pi.rle")["after"], 173);
    let glider = "spaceship with period 4, moving (1, 1)\nglider, xq4_153, c/4 diagonal\n";
    folder.run("run glider --size 5x5 -g 5 -o glider.rle");
    assert_eq!(folder.run("identify glider.rle"), glider);
    assert_eq!(folder.run("identify bo$2bo$3o! --size 6x6"), glider);
    for arguments in ["glider --rule Seeds", "o! --rule B0/S8"] {
        assert!(folder.run(&format!("identify {arguments}")).contains("grows explosively"), "{arguments}");
    }
    assert_eq!(folder.run("identify glider --rule Seeds --limit 400"), "nothing repeated within 400 generations\n");
}

#[test]
fn bad_input_is_refused_before_the_run_and_leaves_no_file() {
    let folder = Folder::new();
    // None of these would end if the run were started.
    let endless = "run gosper-glider-gun -g 1e15";
    for (arguments, status, cause) in [
        ("", 1, "no display"),
        ("run missing.rle -g 1", 1, "missing.rle"),
        ("run glidre -g 1", 1, "built-in"),
        ("run -g 1", 2, "--size"),
        ("run glider -g -1", 2, "whole number"),
        ("run glider -g 1e400", 2, "limit"),
        ("run --size 0x5 -g 1", 2, "from 1"),
        ("run --size 2000000000x2000000000 -g 1", 1, "memory"),
        ("run glider --size 9000000x9000000 -g 1", 1, "memory"),
        ("run --size 5x5 --random NaN -g 1", 2, "0 to 1"),
        ("run --size 5x5 --cells 26 -g 1", 1, "do not fit"),
        ("run glider --random 0.5 -g 1", 2, "cannot be used"),
        ("run glider --edges dead -g 1", 2, "--size"),
        ("run glider --size 9x9 --rule B3/S23:T8,8 -g 1", 2, "suffix"),
        ("run pulsar --size 5x5 -g 1", 1, "13x13"),
        ("run glider --adapter nonesuch -g 1", 1, "nonesuch"),
        (&format!("{endless} -o nowhere/a.rle"), 1, "nowhere"),
        (&format!("{endless} -o a.doc"), 2, ".rle"),
        (&format!("{endless} -o a.rle -o ./a.rle"), 2, "two outputs"),
        (&format!("{endless} -o - --json"), 2, "standard output"),
        (&format!("{endless} --rule 23/3/4 -o a.cells"), 2, "states"),
        (&format!("{endless} --record a.avi"), 1, ".gif"),
        (&format!("{endless} --checkpoint a.cells"), 2, "checkpoint"),
        (&format!("{endless} -o a.png --image-size 9000000x9"), 2, "too large"),
    ] {
        refusal(folder.command(arguments), status, cause);
    }
    refusal(folder.command_with("PATH", "", &format!("{endless} --record a.mp4")), 1, "need ffmpeg");
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn with_no_driver_the_cpu_runs_and_the_gpu_says_what_to_install() {
    let folder = Folder::new();
    let without_driver = |arguments| folder.command_with("WGPU_BACKEND", "noop", arguments);
    assert!(succeeded(without_driver("run acorn -g 5206").output().unwrap()).contains("population 633"));
    for arguments in ["run acorn -g 1 --backend gpu", "run acorn -g 1 -o a.png", "adapters"] {
        refusal(without_driver(arguments), 1, "mesa-vulkan-drivers");
    }
}

#[test]
fn a_closed_pipe_is_harmless() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("run --size 900x900 --seed 1 -g 1 -o - -o kept.rle").stdout(writer).output().unwrap();
    succeeded(output);
    assert_eq!(folder.names(), ["kept.rle"]);
}

#[test]
fn help_has_examples_and_completions_exist() {
    let folder = Folder::new();
    assert!(folder.run("--help").contains("Examples:"));
    assert!(folder.run("completions bash").contains("--generations"));
    for line in folder.run("patterns").lines() {
        folder.run(&format!("run {} -g 0", line.split(' ').next().unwrap()));
    }
}
