//! `.npy`, PBM and PNG. The Python package's tests compare them with NumPy and Pillow.

use proptest::prelude::*;
use teralife::{Backend, Format, Overrides, Pattern, Rect, Simulation, Topology};

use crate::support::{any_rule, any_topology, seeded, soup};

fn read(bytes: &[u8]) -> teralife::Result<Pattern> {
    Pattern::read(bytes, "file", Overrides::default())
}

fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    pattern.write(format, &mut bytes, "file").unwrap();
    bytes
}

pub fn npy(number_type: &str, shape: &str, numbers: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {number_type}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), numbers].concat()
}

/// Of one row, with a grey and an opacity for each pixel.
pub fn png(pixels: &[[u8; 2]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.len() as u32, 1);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_array_spells_out_the_grid_or_the_pattern(rule in any_rule(), topology in any_topology(), seed: u64) {
        let pattern = soup(rule, topology, seed);
        let frame = topology.frame_around(pattern.cells.bounds().map(Into::into)).near().unwrap();
        prop_assert!(topology.bounds().is_none_or(|grid| grid == frame));
        let (file, states) = (written(&pattern, Format::Npy), Vec::from_iter(frame.points().map(|cell| pattern.cells.get(cell))));
        prop_assert_eq!(&file[128..], &states[..]);

        let back = Pattern::read(&file[..], "file", Overrides { rule: Some(rule), topology: None }).unwrap();
        let grid = Rect::centred(frame.width(), frame.height());
        prop_assert_eq!(back.topology.bounds(), Some(grid));
        prop_assert!(back.cells == pattern.cells.clone().moved(grid.min - frame.min));
        prop_assert_eq!(Simulation::new(pattern, &Backend::Cpu).unwrap().to_array(None).unwrap().1, states);
    }

    #[test]
    fn pbm_reopens_as_the_same_world(topology in any_topology(), seed: u64, generation in 0u64..9) {
        let pattern = Pattern { generation, ..soup("B03/S23".parse().unwrap(), topology, seed) };
        prop_assert_eq!(read(&written(&pattern, Format::Pbm)).unwrap(), pattern);
    }
}

#[test]
fn pbm_is_stored_with_its_version() {
    let file = b"P4\n#D teralife/2 Pos=-2,-1 Gen=7 Rule=B3/S23:P4,3\n4 3\n\x40\x20\xe0";
    let pattern = read(file).unwrap();
    assert_eq!((pattern.generation, pattern.to_rle().unwrap().lines().last()), (7, Some("bo$2bo$3o!")));
    assert_eq!(written(&pattern, Format::Pbm), file);
}

#[test]
fn the_background_of_a_picture_is_dead() {
    let [black, white, clear] = [[0, 255], [255, 255], [0, 0]];
    let cases: [(&[[u8; 2]], &[i64]); 8] = [
        (&[white, black, white], &[1]),
        (&[black, white, black], &[1]),
        (&[black, white, white, black], &[0, 3]),
        (&[[0, 255], [1, 255], [0, 255]], &[1]),
        (&[[250, 255], [30, 255], [235, 255], [60, 255], [244, 255]], &[1, 3]),
        (&[clear, white, clear, black], &[1, 3]),
        (&[clear, white, white, white, black], &[4]),
        (&[white, white], &[]),
    ];
    for (pixels, alive) in cases {
        let pattern = read(&png(pixels)).unwrap();
        assert_eq!(Vec::from_iter(pattern.cells.to_cells().iter().map(|(cell, _)| cell.x)), alive, "{pixels:?}");
        assert_eq!(pattern.topology, Topology::Plane);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let picture = png(&[[0, 255]; 9]);
    let cases = [
        (npy("'|u1'", "(2, 2)", &[0, 1, 1]), "cut short"),
        (npy("'|u1'", "(1, 2)", &[0, 1, 1]), "more follows"),
        (npy("'|u1'", "(1, 2)", &[0, 255]), "[0, 1] is not a state"),
        (npy("'|u1'", "(3,)", &[0, 1, 1]), "this has 1"),
        (npy("'|u1'", "(33554432, 33554432)", &[]), "cut short"),
        (npy("'|u1'", "(1, 99999999999)", &[]), "2^25"),
        (npy("'|u1'", "(1, -2)", &[]), "damaged"),
        (npy("'|O'", "(1, 1)", &[]), "type is |O"),
        (npy("[('a', '<i4')]", "(1, 1)", &[]), "type is [("),
        (b"\x93NUMPY\x04\x00".into(), "version 4"),
        (b"PK\x03\x04".into(), ".npz"),
        (b"P4\n9 2\n\0\0\0".into(), "cut short"),
        (picture[..picture.len() - 20].into(), "cut short"),
    ];
    for (bytes, cause) in cases {
        let said = read(&bytes).unwrap_err().to_string();
        assert!(said.contains(cause), "{cause}: {said}");
    }
}

#[cfg(feature = "cli")]
mod program {
    use std::fs;

    use serde_json::json;

    use crate::support::program::{Folder, refusal};

    #[test]
    fn a_run_goes_on_through_an_array_or_a_picture() {
        let folder = Folder::new();
        folder.run("run --size 150x37 --seed 1 -g 50 -o whole.npy");
        folder.run("run --size 150x37 --seed 1 -g 30 -o a.npy -o a.npy.gz -o a.pbm -o a.png --cell-size 1");
        for start in ["a.npy", "a.npy.gz", "a.pbm", "a.png --edges wrap", "a.png --size 150x37"] {
            folder.run(&format!("run {start} -g 20 -o b.npy"));
            assert_eq!(fs::read(folder.path("b.npy")).unwrap(), fs::read(folder.path("whole.npy")).unwrap(), "{start}");
        }
        assert_eq!(folder.json("run a.npy --edges dead -g 0")["rule"], "B3/S23:P150,37");
        assert_eq!(folder.json("run a.npy --edges open -g 0")["rule"], "B3/S23");
    }

    #[test]
    fn a_region_is_cut_from_a_world_of_any_size() {
        let folder = Folder::new();
        let far = 10u128.pow(30);
        folder.run(&format!("run glider -g 4e30 --region {},{far},4,2 -o a.npy -o a.pbm -o whole.rle", far - 1));
        assert_eq!(fs::read(folder.path("a.npy")).unwrap()[128..], [0, 0, 1, 0, 0, 0, 0, 1]);
        assert_eq!(fs::read(folder.path("a.pbm")).unwrap(), b"P4\n4 2\n\x20\x10");
        assert_eq!(folder.json("run whole.rle -g 0")["population"], 5);
        refusal(folder.command("run gosper-glider-gun -g 1e6 -o b.npy"), 1, "name a region");
        refusal(folder.command("run glider -g 1e99 --region 0,0,99999999,1 -o b.npy"), 2, "2^25");
        refusal(folder.command("run langtons-loops -g 1 -o b.pbm"), 2, "2 states");
        assert_eq!(folder.names(), ["a.npy", "a.pbm", "whole.rle"]);
    }

    #[test]
    fn a_report_labels_its_run() {
        let folder = Folder::new();
        let size = json!({ "width": 40, "height": 10 });
        for (options, labels) in [
            ("--size 40x10 --random 0.25 -o soup.rle", json!([size, "wrap", 0.25])),
            ("soup.rle", json!([size, "wrap", 0.25])),
            ("--size 40x10 --edges open", json!([size, "open", 0.35])),
            ("--size 40x10 --edges dead --cells 50", json!([size, "dead", 0.125])),
            ("glider --rule Life:K40*,10 -o later.rle", json!([size, "klein", 0.0125])),
            ("later.rle", json!([size, "klein", null])),
            ("glider --rule Life:T0,10", json!([{ "width": null, "height": 10 }, "wrap", null])),
            ("glider", json!([null, "open", null])),
        ] {
            let report = folder.json(&format!("run {options} -g 5"));
            assert_eq!(json!([report["size"], report["edges"], report["density"]]), labels, "{options}");
        }
    }
}
