//! Runs that are stopped, killed, resumed, or short of disk or memory.

use std::fs;
use std::process::{Child, Command, Stdio};

use crate::support::program::{Folder, refusal, signal, succeeded, wait_for};

/// A small world that never settles.
const CHAOS: &str = "run --size 64x64 --rule B34/S34 --seed 1";
const ENDLESS: &str = "1000000000000000";

fn start_and_await(mut command: Command, folder: &Folder, file: &str) -> Child {
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for(file, || folder.path(file).exists().then_some(()));
    child
}

/// Returns the last command that it gives for resuming.
fn stop(child: Child, by: &str) -> String {
    signal(by, child.id());
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), (by != "KILL").then_some(1), "{said}");
    let line = said.lines().rfind(|line| line.starts_with("To resume")).unwrap_or_else(|| panic!("{said}"));
    line.split_once(": ").unwrap().1.to_owned()
}

fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("sh");
    // Each thread reserves address space, so their number must not depend on the machine.
    command
        .args(["-c", script, env!("CARGO_BIN_EXE_teralife")])
        .current_dir(folder.path(""))
        .env("RAYON_NUM_THREADS", "2");
    command
}

fn generation_of(folder: &Folder, file: &str) -> u64 {
    folder.json(&format!("run {file} -g 0"))["generation"].as_u64().unwrap()
}

fn assert_same_files(a: &Folder, b: &Folder) {
    assert_eq!(a.names(), b.names());
    for name in a.names() {
        assert!(fs::read(a.path(&name)).unwrap() == fs::read(b.path(&name)).unwrap(), "{name}");
    }
}

#[test]
fn a_stopped_and_resumed_run_gives_the_files_of_an_unbroken_one() {
    let options = "-o out.rle -o out.png --theme ember --grid-lines --stats s.csv --every 997 --checkpoint c.mc --checkpoint-every 1 --json";
    for by in ["INT", "HUP", "KILL"] {
        let (broken, unbroken) = (Folder::new(), Folder::new());
        let child = start_and_await(broken.command(&format!("{CHAOS} -g {ENDLESS} {options}")), &broken, "c.mc");
        // A kill is to find rows that are later than the checkpoint.
        let length = || fs::metadata(broken.path("s.csv")).unwrap().len();
        let at_checkpoint = length();
        wait_for("more rows", || (length() > at_checkpoint).then_some(()));
        let resume = stop(child, by);

        let end = generation_of(&broken, "c.mc") + 5000;
        let report = succeeded(shell(&broken, &resume.replace(ENDLESS, &end.to_string())).output().unwrap());
        let expected = unbroken.run(&format!("{CHAOS} -g {end} {options}"));
        assert_eq!(report.split("seconds").next(), expected.split("seconds").next());
        // A kill may leave a hidden draft of the next checkpoint.
        broken
            .names()
            .iter()
            .filter(|name| name.starts_with('.'))
            .for_each(|name| fs::remove_file(broken.path(name)).unwrap());
        assert_same_files(&broken, &unbroken);
    }
}

#[test]
fn stats_continue_only_the_rows_of_the_same_run() {
    let (folder, unbroken) = (Folder::new(), Folder::new());
    unbroken.run("run acorn -g 300 --every 7 --stats s.csv -o a.rle");
    folder.run("run acorn -g 100 --every 7 --stats s.csv -o a.rle");
    for end in [101, 140, 300] {
        folder.run(&format!("run a.rle --until {end} --every 7 --stats s.csv -o a.rle"));
    }
    assert_same_files(&folder, &unbroken);
    refusal(folder.command("run a.rle --until 299"), 2, "before the pattern's own");

    for start in [100, 105] {
        folder.run("run acorn -g 300 --every 7 --stats s.csv");
        folder.run(&format!("run r-pentomino -g {start} -o r.rle"));
        let expected = folder.run("run r.rle -g 8 --every 7 --stats -");
        folder.run("run r.rle -g 8 --every 7 --stats s.csv");
        assert_eq!(fs::read_to_string(folder.path("s.csv")).unwrap(), expected);
        assert!(expected.starts_with(&format!("generation,population\n{start},")));
    }
}

#[test]
fn a_recording_is_made_again_or_continued_in_a_second_file() {
    let folder = Folder::new();
    let recording =
        format!("-g {ENDLESS} --every 100000 --record r.gif -o a.rle --checkpoint c.mc --checkpoint-every 1");
    let resume = stop(start_and_await(folder.command(&format!("{CHAOS} {recording}")), &folder, "c.mc"), "INT");
    assert!(
        resume.contains("--size 64x64") && resume.contains("--record r.gif") && resume.ends_with("--seed 1"),
        "{resume}"
    );

    let child =
        start_and_await(folder.command(&format!("run a.rle {}", recording.replace("c.mc", "d.mc"))), &folder, "d.mc");
    let resume = stop(child, "INT");
    assert!(resume.contains("run d.mc --until") && resume.contains("r-resumed.gif"), "{resume}");
}

#[test]
fn an_interrupted_rehearsal_writes_the_outputs() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("run gosper-glider-gun -g {ENDLESS} --record r.gif -o a.rle"));
    let child = command.stderr(Stdio::piped()).spawn().unwrap();
    wait_for("the handler", || {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:"))?;
        (u64::from_str_radix(caught.trim(), 16).unwrap() & 0b10 != 0).then_some(())
    });
    stop(child, "INT");
    assert_eq!((folder.names(), generation_of(&folder, "a.rle")), (vec!["a.rle".into(), "r.gif".into()], 0));
}

#[test]
fn neither_nohup_nor_a_failed_checkpoint_ends_a_run() {
    let folder = Folder::new();
    fs::create_dir(folder.path("d")).unwrap();
    let script = format!("exec nohup \"$0\" {CHAOS} -g {ENDLESS} --checkpoint d/c.mc --checkpoint-every 1 2> log");
    let mut child = start_and_await(shell(&folder, &script), &folder, "d/c.mc");
    signal("HUP", child.id());
    fs::rename(folder.path("d"), folder.path("gone")).unwrap();
    wait_for("a failure", || fs::read_to_string(folder.path("log")).unwrap().contains("no checkpoint").then_some(()));
    fs::create_dir(folder.path("d")).unwrap();
    wait_for("the next checkpoint", || folder.path("d/c.mc").exists().then_some(()));
    assert!(child.try_wait().unwrap().is_none());
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn the_resume_command_can_be_pasted_whatever_the_file_is_called() {
    let (folder, name) = (Folder::new(), "-it's $5 & \"more\".rle");
    let mut command = folder.command(&format!("{CHAOS} -g {ENDLESS} --stats s.csv --every 1e14"));
    command.arg(format!("--output={name}"));
    let resume = stop(start_and_await(command, &folder, "s.csv"), "TERM");
    let saved = teralife::Pattern::load(folder.path(name), teralife::Overrides::default()).unwrap();
    let end = saved.generation + 3;
    let report = succeeded(shell(&folder, &resume.replace(ENDLESS, &end.to_string())).output().unwrap());
    assert!(report.contains(&format!("generation {end}:")), "{report}");
    assert_eq!(folder.names(), [name, "s.csv"]);
}

#[test]
fn no_file_of_a_run_overwrites_another() {
    let folder = Folder::new();
    folder.run("run glider -g 0 -o in.rle");
    fs::create_dir(folder.path("d")).unwrap();
    std::os::unix::fs::symlink("../real.rle", folder.path("d/link.rle")).unwrap();
    for (arguments, cause) in [
        ("in.rle --stats d/../in.rle", "is the input"),
        ("- --stats in.rle < in.rle", "is the input"),
        ("in.rle --checkpoint c.rle --stats ./c.rle", "two outputs"),
        ("in.rle -o p.png --record d/../p.png", "two outputs"),
        ("in.rle -o real.rle -o d/link.rle", "two outputs"),
        ("in.rle --json --stats /dev/stdout", "standard output"),
        ("in.rle -o - --stats -", "standard output"),
    ] {
        refusal(shell(&folder, &format!("\"$0\" run -g 1 {arguments}")), 2, cause);
    }
    assert_eq!(folder.names(), ["d", "in.rle"]);
    folder.run("run in.rle -g 4 -o d/link.rle -o in.rle --checkpoint ./in.rle");
    assert!(folder.path("d/link.rle").is_symlink());
    assert_eq!([generation_of(&folder, "real.rle"), generation_of(&folder, "in.rle")], [4, 4]);
}

#[test]
fn stats_add_to_a_stream() {
    let folder = Folder::new();
    let rows = "generation,population\n0,5\n1,5\n";
    for target in ["- >> log", "/dev/stdout >> log", "log >> log", "/dev/fd/3 3>> log", "/dev/stdout | cat >> log"] {
        succeeded(
            shell(&folder, &format!("echo old > log; \"$0\" run glider -g 1 --stats {target}")).output().unwrap(),
        );
        assert_eq!(
            (fs::read_to_string(folder.path("log")).unwrap(), folder.names().len()),
            (format!("old\n{rows}"), 1)
        );
    }
    let first_rows = shell(&folder, &format!("\"$0\" run glider -g {ENDLESS} --stats - | head -3")).output().unwrap();
    assert_eq!(succeeded(first_rows), rows);
}

fn limited(folder: &Folder, limit: &str, arguments: &str) -> Command {
    shell(folder, &format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {arguments}"))
}

#[test]
fn a_file_that_fills_the_disk_does_not_take_the_others_with_it() {
    for (option, file) in [("--record", "r.gif"), ("--record", "r.png"), ("--stats", "s.csv")] {
        let folder = Folder::new();
        let arguments = format!("{CHAOS} -g 30000 --cell-size 2 {option} {file} -o a.rle");
        refusal(limited(&folder, "-f 200", &arguments), 1, &format!("cannot write {file}"));
        assert_eq!(generation_of(&folder, "a.rle"), 30000);
        let rows = fs::read_to_string(folder.path("s.csv"));
        assert!(rows.map_or_else(|_| folder.names() == ["a.rle"], |rows| rows.ends_with('\n')));
    }
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let folder = Folder::new();
    fs::write(folder.path("out.rle"), "old").unwrap();
    refusal(limited(&folder, "-f 8", "run --size 900x900 -g 0 -o out.rle"), 1, "cannot write out.rle");
    assert_eq!((fs::read_to_string(folder.path("out.rle")).unwrap(), folder.names().len()), ("old".into(), 1));
}

#[test]
fn a_world_that_outgrows_memory_stops_and_is_saved() {
    let folder = Folder::new();
    // This one grows in steps that are each too small to ask about.
    let swelling = "run --size 64x64 --edges open --rule B1/S012345678 -g 1e6 --backend cpu --engine tiles";
    refusal(folder.command_with("TERALIFE_FAULT", "Memory=170", swelling), 1, "too large for memory");
    // No square of this one comes again, so a tree runs out too.
    for engine in ["auto", "hashlife"] {
        let boiling = format!("run --size 6000 --edges open --rule B1357/S12 -g 1e9 --backend cpu --engine {engine}");
        refusal(folder.command_with("TERALIFE_FAULT", "Memory=170", &boiling), 1, "Stopped at generation");
    }
    refusal(limited(&folder, "-v 4000000", "run --size 200000x200000 -g 1"), 1, "memory");
    // Dots that each swell into a square.
    let dots = format!("x = 0, y = 0, rule = B1/S012345678\n{}!", format!("{}1000$", "o1000b".repeat(45)).repeat(45));
    fs::write(folder.path("dots.rle"), dots).unwrap();
    refusal(
        limited(&folder, "-v 500000", "run dots.rle -g 1e6 --backend cpu --engine tiles -o out.mc"),
        1,
        "To resume",
    );
    let saved = folder.json("run out.mc -g 0");
    assert_eq!(saved["population"], folder.json(&format!("run dots.rle -g {}", saved["generation"]))["population"]);
}
