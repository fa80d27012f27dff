use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;

use teralife::{Overrides, Pattern, Point};

use crate::support::program::{Folder, Png};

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
