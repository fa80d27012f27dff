//! The real window, under a virtual X server, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};

use teralife::{Backend, Overrides, Pattern, Size, Soup};

use crate::support::after;
use crate::support::program::{Folder, Png, seconds_of, signal, succeeded, wait_for};

const NEEDED: &str = "the window tests need Xvfb and xdotool, from the Debian packages xvfb and xdotool";
const ALIVE: [u8; 3] = [0xff, 0x80, 0x00];
const DEAD: [u8; 3] = [0x00, 0x10, 0x20];

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // Unlike a kill, this lets the X server remove its socket.
            signal("TERM", self.0.id());
        }
        _ = self.0.wait();
    }
}

struct Desktop {
    program: Running,
    server: Running,
    folder: Folder,
    display: String,
    window: String,
    screenshots: usize,
}

impl Desktop {
    fn start(arguments: &str, environment: &[(&str, &str)]) -> Self {
        Self::start_in(Folder::new(), arguments, environment)
    }

    fn start_in(folder: Folder, arguments: &str, environment: &[(&str, &str)]) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "2560x1440x24", "-fbdir"])
            .arg(folder.path(""));
        let mut server = Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect(NEEDED));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut program = folder.command(&format!("{arguments} --alive-color #ff8000 --dead-color #001020"));
        program.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").envs(environment.iter().copied());
        program.env("XDG_DATA_HOME", folder.path("data"));
        let program = Running(program.stderr(std::fs::File::create(folder.path("said")).unwrap()).spawn().unwrap());
        let mut desktop = Self { program, server, folder, display, window: String::new(), screenshots: 0 };
        desktop.window = wait_for("the window", || {
            let found = desktop.xdotool_command("search --onlyvisible --name ^teralife").output().expect(NEEDED);
            found.status.success().then(|| succeeded(found).trim().to_owned())
        });
        desktop.xdotool("windowfocus --sync %");
        wait_for("the first frame", || {
            (desktop.screen().count(DEAD) > 0 && desktop.screen().count(ALIVE) > 0).then_some(())
        });
        desktop
    }

    /// `%` stands for the window.
    fn xdotool_command(&self, arguments: &str) -> Command {
        let mut command = Command::new("xdotool");
        command.args(arguments.replace('%', &self.window).split(' ')).env("DISPLAY", &self.display);
        command
    }

    fn xdotool(&self, arguments: &str) -> String {
        succeeded(self.xdotool_command(arguments).output().unwrap())
    }

    /// What the X server shows, from the file that it keeps its screen in.
    fn screen(&self) -> Png {
        let (width, height) = (2560, 1440);
        let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = dump[dump.len() - 4 * width * height..]
            .as_chunks()
            .0
            .iter()
            .map(|&[blue, green, red, _]| [red, green, blue]);
        Png { width, height, pixels: pixels.collect() }
    }

    fn screenshot(&mut self) -> Png {
        self.screenshots += 1;
        self.xdotool("key F12");
        let path = self.folder.path(&format!("teralife-{:04}.png", self.screenshots));
        wait_for("a screenshot", || path.exists().then(|| Png::load(&path)))
    }

    /// Waits for a change on the screen that `action` must bring about, and for the screen to rest.
    fn watch(&self, action: &str) {
        let mut last = self.screen().pixels;
        self.xdotool(action);
        wait_for(action, || (self.screen().pixels != last).then_some(()));
        wait_for("the screen to rest", || {
            std::thread::sleep(std::time::Duration::from_millis(400));
            (std::mem::replace(&mut last, self.screen().pixels) == last).then_some(())
        });
    }

    /// Its standard error so far.
    fn said(&self) -> String {
        std::fs::read_to_string(self.folder.path("said")).unwrap()
    }

    /// Saves the world through the dialog, and reads the file.
    fn save(&self, name: &str) -> Pattern {
        self.watch("key ctrl+s");
        self.xdotool(&format!("type {name}"));
        self.xdotool("key Return");
        wait_for(name, || Pattern::load(self.folder.path(name), Overrides::default()).ok())
    }

    fn wait_for_title(&self, title: &str) {
        wait_for(title, || (self.xdotool("getwindowname %").trim() == title).then_some(()));
    }

    fn exit_status(&mut self) -> ExitStatus {
        wait_for("the program to end", || self.program.0.try_wait().unwrap())
    }
}

#[test]
fn a_screenshot_has_the_screens_pixels_and_the_shaders_cells() {
    let mut desktop = Desktop::start("r-pentomino --paused --cell-size 10 --backend gpu", &[]);
    desktop.xdotool("windowsize --sync % 333 217 key Tab space space");
    let shot =
        wait_for("the new size", || Some(desktop.screenshot()).filter(|shot| (shot.width, shot.height) == (333, 217)));
    assert_eq!((shot.count(ALIVE), shot.count(DEAD)), (7 * 100, 333 * 217 - 7 * 100));
    // The message about the screenshot soon goes away.
    wait_for("the screen to match", || {
        let screen = desktop.screen();
        (0..shot.height).all(|y| (0..shot.width).all(|x| screen.at(x, y) == shot.at(x, y))).then_some(())
    });
    desktop.xdotool("key ctrl+q");
    assert!(desktop.exit_status().success());
}

#[test]
fn draw_undo_paste_save_and_reopen() {
    let mut desktop = Desktop::start("glider --paused --cell-size 10", &[]);
    let cells = |desktop: &mut Desktop| desktop.screenshot().count(ALIVE) / 100;
    desktop.xdotool("mousemove --window % 200 200 mousedown 1 mousemove --window % 290 200 mouseup 1");
    desktop.wait_for_title("teralife - Glider (edited)");
    assert_eq!(cells(&mut desktop), 15);
    desktop.xdotool("key ctrl+z");
    assert_eq!(cells(&mut desktop), 5);

    desktop.xdotool("key ctrl+a ctrl+c");
    assert_eq!(cells(&mut desktop), 5);
    desktop.xdotool("key ctrl+v mousemove --window % 900 300 click 1");
    assert_eq!(cells(&mut desktop), 10);

    desktop.watch("key ctrl+s");
    desktop.xdotool("type two");
    desktop.xdotool("key Return");
    desktop.wait_for_title("teralife - Glider");
    assert_eq!(Pattern::load(desktop.folder.path("two.rle"), Overrides::default()).unwrap().cells.population(), 10);
    desktop.watch("key Escape Delete");
    assert_eq!(cells(&mut desktop), 0);
    desktop.watch("key ctrl+o");
    desktop.xdotool("type two.rle");
    desktop.xdotool("key Return");
    desktop.wait_for_title("teralife - Glider");
    assert_eq!(cells(&mut desktop), 10);
    desktop.xdotool("key ctrl+shift+o");
    desktop.wait_for_title("teralife");
    assert_eq!(cells(&mut desktop), 5);
}

#[test]
fn on_hidpi_a_cell_can_be_one_physical_pixel_and_a_signal_loses_no_drawing() {
    let mut desktop =
        Desktop::start("--paused --cell-size 1 --cells 5000 --seed 1", &[("WINIT_X11_SCALE_FACTOR", "2")]);
    let shot = desktop.screenshot();
    assert_eq!((shot.width, shot.height, shot.count(ALIVE)), (2528, 1248, 5000));
    desktop.xdotool("mousemove --window % 1001 701 click 1");
    desktop.wait_for_title("teralife (edited)");
    assert_eq!((shot.at(1001, 701), desktop.screenshot().at(1001, 701)), (DEAD, ALIVE));

    signal("TERM", desktop.program.0.id());
    assert!(desktop.exit_status().success());
    let rescued = Pattern::load(desktop.folder.path("teralife-rescued-0001.rle"), Overrides::default()).unwrap();
    assert_eq!((rescued.rule_text(), rescued.cells.population()), ("B3/S23:T2528,1248".into(), 5001));
}

#[test]
fn a_drawing_outlives_any_end_and_the_next_window_offers_it() {
    for end in ["kill", "server", "destroy", "panic"] {
        let fault = [("TERALIFE_FAULT", if end == "panic" { "Panic=2" } else { "" })];
        let mut desktop = Desktop::start("glider --paused --cell-size 10", &fault);
        let kept_cells = |folder: &Folder| {
            let files = folder.path("data/teralife/unsaved-1").read_dir().into_iter().flatten().flatten();
            let patterns = files
                .filter(|file| !file.file_name().to_string_lossy().starts_with('.'))
                .filter_map(|file| Pattern::load(file.path(), Overrides::default()).ok());
            patterns.map(|pattern| pattern.cells.population()).collect::<Vec<_>>()
        };
        desktop.xdotool("mousemove --window % 900 200 click 1 mousemove --window % 950 200 click 1");
        wait_for("the autosave", || (kept_cells(&desktop.folder) == [7]).then_some(()));
        match end {
            "kill" => signal("KILL", desktop.program.0.id()),
            "server" => signal("TERM", desktop.server.0.id()),
            "destroy" => _ = desktop.xdotool("windowclose %"),
            _ => {}
        }
        desktop.exit_status();
        assert_eq!(desktop.said().contains("panicked"), end == "panic", "{end}: {}", desktop.said());
        // When the server goes, Xlib ends the program without a word, unless winit happens to notice first.
        assert!(
            end == "server" || desktop.said().contains("next window") == (end != "kill"),
            "{end}: {}",
            desktop.said()
        );

        drop(desktop.server);
        let desktop = Desktop::start_in(desktop.folder, "block --paused", &[]);
        desktop.wait_for_title("teralife - Block");
        desktop.watch("mousemove --window % 60 100");
        desktop.xdotool("click 1");
        desktop.wait_for_title("teralife - Glider (edited)");
        assert_eq!(desktop.save("kept.rle").cells.population(), 7);
        wait_for("the autosave to go", || kept_cells(&desktop.folder).is_empty().then_some(()));
    }
}

#[test]
fn a_storm_of_resizes_while_playing_and_recording_is_harmless() {
    let mut desktop = Desktop::start("--speed max --backend gpu", &[]);
    desktop.xdotool("key F9");
    for step in 0..60 {
        desktop.xdotool(&format!("windowsize % {} {}", 1 + step * 677 % 1500, 1 + step * 311 % 900));
    }
    desktop.xdotool("windowsize --sync % 1 1 sleep 0.3 windowsize --sync % 400 300 key F9");
    wait_for("the recording", || desktop.folder.path("teralife-0001.gif").exists().then_some(()));
    wait_for("the last size", || Some(desktop.screenshot()).filter(|shot| shot.width == 400));
    desktop.xdotool("key ctrl+q");
    assert!(desktop.exit_status().success());
}

#[test]
fn a_recording_of_a_slow_world_lasts_as_long_as_it_did() {
    let desktop = Desktop::start("blinker --speed 2 --cell-size 10", &[]);
    desktop.xdotool("windowsize --sync % 300 200 key F9 F12");
    wait_for("it to have begun", || desktop.folder.path("teralife-0002.png").exists().then_some(()));
    desktop.xdotool("sleep 2 key F9");
    let path = desktop.folder.path("teralife-0001.gif");
    assert!(wait_for("the recording", || path.exists().then(|| seconds_of(&path))) >= 2.0);
}

#[test]
fn the_next_window_has_the_last_ones_size_as_far_as_it_fits_the_screen() {
    let mut desktop = Desktop::start("glider --paused", &[]);
    desktop.watch("windowsize --sync % 1500 500");
    desktop.xdotool("key ctrl+q");
    assert!(desktop.exit_status().success());
    drop(desktop.server);
    // At this scale the screen is 1280 x 720 points.
    let shot = Desktop::start_in(desktop.folder, "glider --paused", &[("WINIT_X11_SCALE_FACTOR", "2")]).screenshot();
    assert_eq!((shot.width, shot.height), (2 * 1264, 2 * 500));
}

fn assert_is_the_soup_on_the_cpu(saved: &Pattern) {
    let grid = saved.topology.bounds().unwrap();
    let soup =
        Soup { seed: 1, ..Soup::default() }.pattern(Size::new(grid.width() as u64, grid.height() as u64).unwrap());
    assert!(saved.generation > 0 && saved.cells == after(&soup.unwrap(), &Backend::Cpu, saved.generation).cells);
}

#[test]
fn the_default_soup_has_the_cpus_cells_on_the_gpu_and_with_only_opengl() {
    for (arguments, environment) in [("--backend gpu", None), ("", Some(("WGPU_BACKEND", "gl")))] {
        let mut desktop = Desktop::start(&format!("--seed 1 {arguments}"), environment.as_slice());
        let first = desktop.screenshot().count(ALIVE);
        wait_for("the soup to thin out", || (desktop.screenshot().count(ALIVE) < first * 9 / 10).then_some(()));
        desktop.xdotool("key p");
        let (shown, saved) = (desktop.screenshot().count(ALIVE), desktop.save("soup.rle"));
        assert_is_the_soup_on_the_cpu(&saved);
        // A cell has nine pixels, except in the column that the window cuts.
        assert!((shown as u64).abs_diff(9 * saved.cells.population()) <= 3 * 240, "{shown}");
    }
}

#[test]
fn the_window_carries_on_when_its_gpu_is_lost_or_skips_work() {
    for (backend, fault) in [("gpu", "Lose=150"), ("gpu", "Skip=300"), ("cpu", "Lose=40")] {
        let mut desktop = Desktop::start(&format!("--seed 1 --backend {backend}"), &[("TERALIFE_FAULT", fault)]);
        wait_for("the fault", || desktop.said().contains("the GPU failed").then_some(()));
        desktop.xdotool("key p");
        let saved = desktop.save("soup.rle");
        assert_is_the_soup_on_the_cpu(&saved);
        desktop.watch("key Delete");
        assert_eq!(desktop.screenshot().count(ALIVE), 0);
        desktop.xdotool("key ctrl+q");
        assert!(desktop.exit_status().success() && !desktop.said().contains("panicked"), "{}", desktop.said());
    }
}

#[test]
fn back_reset_and_new_soup_need_no_room_for_a_second_world() {
    // The world takes 510 MB, and the rest of the program about 200.
    let limit = 1000;
    let mut desktop =
        Desktop::start("--size 42000x42000 --paused --cell-size 4", &[("TERALIFE_FAULT", &format!("Memory={limit}"))]);
    let mut press = |keys: &str| {
        desktop.xdotool(&format!("key {keys}"));
        desktop.screenshot().pixels
    };
    let (start, first) = (press("l l"), press("space"));
    assert!(start != first && press("space") != first);
    assert!(press("b") == first);
    assert!(press("r") == start);
    assert!(press("space") == first);
    let other = press("n");
    assert!(other != start && other != first);
    let status = std::fs::read_to_string(format!("/proc/{}/status", desktop.program.0.id())).unwrap();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok());
    assert!(peak.unwrap() * 1024 < limit * 1_000_000, "{peak:?} kB");
}
