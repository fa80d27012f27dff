use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;

use teralife::render::{Camera, Picture, Recorder};
use teralife::{Backend, Bitmap, Fill, Look, Overrides, Pattern, Photographer, Point, Rect};

use crate::support::program::{Folder, Png, refusal, seconds_of};
use crate::support::{after, backends, gpu, on_tiles};

const PLAIN: &str = "--alive-color #ff8000 --dead-color #001020";
const ALIVE: [u8; 3] = [0xff, 0x80, 0x00];
const DEAD: [u8; 3] = [0x00, 0x10, 0x20];

#[test]
fn a_picture_shows_every_cell_exactly_even_beyond_the_texture_limit() {
    let folder = Folder::new();
    for (size, cell_size, backend) in
        [("37x23", 5, "cpu"), ("301x150", 1, "gpu"), ("20001x9", 1, "cpu"), ("7x6001", 3, "gpu")]
    {
        folder.run(&format!(
            "run --size {size} -g 3 --cell-size {cell_size} --backend {backend} {PLAIN} -o a.png -o a.rle"
        ));
        let (picture, pattern) =
            (Png::load(&folder.path("a.png")), Pattern::load(folder.path("a.rle"), Overrides::default()).unwrap());
        let grid = pattern.topology.bounds().unwrap();
        assert_eq!(
            (picture.width, picture.height),
            (grid.width() as usize * cell_size, grid.height() as usize * cell_size)
        );
        for (index, &pixel) in picture.pixels.iter().enumerate() {
            let cell = grid.min
                + Point::new((index % picture.width / cell_size) as i64, (index / picture.width / cell_size) as i64);
            assert_eq!(pixel, if pattern.cells.get(cell) == 1 { ALIVE } else { DEAD }, "{size} at {cell:?}");
        }
    }
}

#[test]
fn from_afar_a_lone_glider_shows_and_denser_is_brighter() {
    let folder = Folder::new();
    let brightness = |arguments: &str| {
        folder.run(&format!("run {arguments} -g 0 --image-size 100x100 {PLAIN} -o a.png"));
        Png::load(&folder.path("a.png")).pixels.iter().map(|pixel| u32::from(pixel[0])).sum::<u32>()
    };
    for cell_size in ["0.3", "0.05", "0.001", "1e-9"] {
        assert!(brightness(&format!("glider --cell-size {cell_size}")) > 35, "{cell_size}");
    }
    assert!(brightness("--size 3000x3000 --random 0.02") < brightness("--size 3000x3000 --random 0.2"));
}

#[test]
fn by_default_a_picture_is_of_a_size_to_open_and_has_something_to_see() {
    let folder = Folder::new();
    // Close-ups with a map, two with dots, and a dense world that is shrunk.
    for (arguments, longest_side, least_lit) in [
        ("r-pentomino -g 100000", 1304, 4000),
        ("acorn -g 5206", 1304, 4000),
        ("gosper-glider-gun -g 20000", 1024, 2000),
        ("glider --size 9000x9000 -g 0", 1024, 4),
        ("--size 20000x500 -g 0", 4096, 100_000),
    ] {
        folder.run(&format!("run {arguments} {PLAIN} -o a.png"));
        let picture = Png::load(&folder.path("a.png"));
        let lit = picture.pixels.iter().filter(|pixel| pixel[0] > 0x80).count();
        assert!(picture.width.max(picture.height) <= longest_side && lit >= least_lit, "{arguments}: {lit} lit");
    }
}

#[test]
fn themes_colour_by_age_by_state_and_at_random() {
    let folder = Folder::new();
    let colours = |arguments: &str| {
        folder.run(&format!("run --size 80x80 --seed 1 -g 90 --cell-size 1 {arguments} -o a.png"));
        Png::load(&folder.path("a.png")).pixels.into_iter().collect::<HashSet<_>>().len()
    };
    assert_eq!(colours("--theme light"), 2);
    assert_eq!(colours("--theme dark --rule 345/2/6"), 6);
    assert!(colours("--theme aurora") > 20 && colours("--theme confetti") > 20);
}

#[test]
fn a_confetti_cell_keeps_its_colour_while_it_lives() {
    let folder = Folder::new();
    std::fs::write(folder.path("start.rle"), "2o$o!").unwrap();
    folder.run("run start.rle --size 4x4 --edges dead -g 4 --theme confetti --cell-size 1 --record a.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options
        .read_info(File::open(folder.path("a.gif")).unwrap())
        .unwrap()
        .into_iter()
        .map(|frame| frame.unwrap().buffer)
        .collect();
    assert_eq!(frames.len(), 5);
    assert_eq!(frames[0].chunks(4).zip(frames[1].chunks(4)).filter(|(a, b)| a != b).count(), 1);
    assert!(frames[1..].iter().all(|frame| *frame == frames[1]));
}

#[test]
fn hexagonal_rules_are_drawn_as_hexagons() {
    let folder = Folder::new();
    std::fs::write(folder.path("cell.rle"), "x = 1, y = 1, rule = B2/S34H\no!").unwrap();
    folder.run(&format!("run cell.rle -g 0 --cell-size 100 {PLAIN} -o a.png"));
    let picture = Png::load(&folder.path("a.png"));
    let width_at = |y: usize| (0..picture.width).filter(|&x| picture.at(x, y) == ALIVE).count();
    // A hexagon 100 across has an area of 8,660, less its outline.
    assert!((8000..8660).contains(&picture.count(ALIVE)));
    let middle = picture.height / 2;
    assert!((94..=100).contains(&width_at(middle)) && width_at(middle + 25) == width_at(middle));
    assert!((10..30).contains(&width_at(middle + 50)), "{}", width_at(middle + 50));
}

#[test]
fn recordings_have_a_frame_for_each_sample_and_keep_the_pattern_in_view() {
    let folder = Folder::new();
    folder.run(&format!("run glider -g 100 --every 20 --cell-size 2 {PLAIN} --record a.png"));
    let mut reader = png::Decoder::new(BufReader::new(File::open(folder.path("a.png")).unwrap())).read_info().unwrap();
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 6);
    let mut frame = vec![0; reader.output_buffer_size().unwrap()];
    for _ in 0..6 {
        reader.next_frame(&mut frame).unwrap();
        assert_eq!(frame.chunks(3).filter(|&pixel| pixel == ALIVE).count(), 5 * 4);
    }
    for video in ["a.mp4", "a.webm"] {
        folder.run(&format!("run glider -g 9 --image-size 33x33 --record {video}"));
        let mut probe = std::process::Command::new("ffprobe");
        probe
            .args(["-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0"])
            .arg(folder.path(video));
        assert_eq!(String::from_utf8_lossy(&probe.output().unwrap().stdout).trim(), "10", "{video}");
    }
}

#[test]
fn video_is_tagged_as_bt709_and_has_those_colours() {
    let folder = Folder::new();
    for video in ["a.mp4", "a.webm"] {
        folder.run(&format!("run --size 4x4 --random 0 -g 1 --dead-color #20c040 --record {video}"));
        let ask = |program: &str, arguments: &str| {
            let mut command = std::process::Command::new(program);
            command.args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap().stdout
        };
        let fields = "stream=color_range,color_space,color_transfer,color_primaries";
        let tags = ask("ffprobe", &format!("-show_entries {fields} -of csv=p=0 {video}"));
        assert_eq!(String::from_utf8_lossy(&tags).trim(), "tv,bt709,bt709,bt709", "{video}");
        // By BT.709 this green has a luma of 144, and by BT.601 of 127.
        let luma = ask("ffmpeg", &format!("-i {video} -frames:v 1 -f rawvideo -pix_fmt yuv420p -"))[0];
        assert!(luma.abs_diff(144) <= 2, "{video}: {luma}");
    }
}

#[test]
fn a_region_is_all_that_pictures_and_recordings_show() {
    let folder = Folder::new();
    folder.run(&format!(
        "run --size 300x300 -g 5 --region -40,7,31,20 --cell-size 1 {PLAIN} -o a.png -o a.rle --record b.png"
    ));
    let cells = Pattern::load(folder.path("a.rle"), Overrides::default()).unwrap().cells;
    let expected =
        Rect::new(Point::new(-40, 7), 31, 20).points().map(|cell| [DEAD, ALIVE][usize::from(cells.get(cell))]);
    assert!(Png::load(&folder.path("a.png")).pixels.into_iter().eq(expected));
    assert_eq!(Png::load(&folder.path("b.png")).width, 31);

    let far = format!("{0},{0},40,40", "9".repeat(24));
    folder.run(&format!("run glider -g 4e24 --region {far} --cell-size 1 {PLAIN} -o a.png"));
    assert_eq!(Png::load(&folder.path("a.png")).count(ALIVE), 5);
    for (arguments, cause) in [
        ("--region 1,2,3 -o a.png", "X,Y,W,H"),
        ("--region 1,2,0,4 -o a.png", "at least one cell"),
        ("--region 1,2,3,4 -o a.rle", "is for pictures and arrays"),
        ("--fps 0 --record a.gif", "from 0.1 to 240"),
    ] {
        refusal(folder.command(&format!("run glider -g 1 {arguments}")), 2, cause);
    }
    refusal(folder.command("run glider -g 1 --fps 60 --record a.gif"), 1, "50 frames a second at most");
}

#[test]
fn a_recording_lasts_as_long_as_its_rate_and_its_holds_say() {
    let folder = Folder::new();
    for name in ["a.gif", "a.png", "a.mp4"] {
        for (rate, frames) in [(2.0, 12), (30.0, 60)] {
            folder.run(&format!("run blinker -g {} --fps {rate} --cell-size 2 --record {name}", frames - 1));
            assert!((seconds_of(&folder.path(name)) - f64::from(frames) / rate).abs() < 0.011, "{name} at {rate}");
        }
        // The second is longer than one of a PNG's frames can be.
        let mut recorder = Recorder::start(&folder.path(name), [2, 2]).unwrap();
        [(0, 25), (200, 1750), (90, 1)].into_iter().for_each(|(shade, frames)| {
            recorder.hold(&Picture { size: [2, 2], rgb: vec![shade; 12] }, frames).unwrap();
        });
        recorder.finish().unwrap();
        assert!((seconds_of(&folder.path(name)) - 71.04).abs() < 0.011, "{name}");
    }
}

#[test]
fn a_caption_tells_generations_apart_and_keeps_to_its_corner() {
    let folder = Folder::new();
    let picture = |arguments: &str| {
        folder.run(&format!("run block {arguments} --image-size 200x200 {PLAIN} -o a.png"));
        Png::load(&folder.path("a.png")).pixels
    };
    let (plain, first, second) = (picture("-g 1"), picture("-g 1 --caption"), picture("-g 2 --caption"));
    assert!(plain != first && first != second && plain[11 * 200..] == first[11 * 200..]);
    folder.run("run block -g 1e300 --caption --image-size 3x3 -o a.png");
}

#[test]
fn from_afar_what_changes_outshines_what_has_settled_even_if_that_is_denser() {
    // Blinkers and blocks on the left, which are denser than the young soup on the right.
    let (left, right) = (Rect::new(Point::new(-1000, -500), 1000, 1000), Rect::new(Point::new(50, -500), 950, 1000));
    let is_on = |cell: &Point| matches!((cell.x.rem_euclid(10), cell.y.rem_euclid(5)), (1..=3, 1) | (6..=7, 0..=1));
    let soup = Pattern { cells: Bitmap::soup(right, Fill::Density(0.4), 1).unwrap(), ..Pattern::default() };
    let active = after(&soup, &Backend::Cpu, 60).cells.to_cells();
    let cells = Bitmap::from_cells(left.points().filter(is_on).map(|cell| (cell, 1)).chain(active)).unwrap();
    for (backend, scale) in backends().into_iter().flat_map(|backend| [(backend.clone(), 0.1), (backend, 0.04)]) {
        let mut world = on_tiles(Pattern { cells: cells.clone(), ..Pattern::default() }, &backend);
        let size = [1800.0, 900.0].map(|cells| (cells * scale) as u32);
        let (camera, mut photographer) = (
            Camera::new(&left.union(right).into(), scale, size, false),
            Photographer::new(&gpu(), Look::default()).unwrap(),
        );
        for _ in 0..15 {
            photographer.watch(&mut world, &camera).unwrap();
            world.advance(1).unwrap();
        }
        let (picture, mut green) = (photographer.take(&mut world, &camera).unwrap(), [0, 0]);
        for (index, pixel) in (0..).zip(picture.rgb.chunks(3)) {
            green[usize::from(index % size[0] >= size[0] / 2)] += u32::from(pixel[1]);
        }
        assert!(2 * green[1] > 3 * green[0], "at {scale}: {green:?}");
    }
}

#[test]
fn from_afar_even_an_even_soup_has_contrast() {
    let folder = Folder::new();
    for generations in [0, 200] {
        folder.run(&format!("run --size 6400x6400 --seed 1 -g {generations} --image-size 200x200 -o a.png"));
        let mut green = Vec::from_iter(Png::load(&folder.path("a.png")).pixels.iter().map(|pixel| pixel[1]));
        green.sort_unstable();
        let [dark, bright] = [5, 95].map(|percent| green[green.len() * percent / 100]);
        assert!(bright - dark > 80, "at {generations}: from {dark} to {bright}");
    }
}
