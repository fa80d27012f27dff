use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use teralife::{Backend, Bitmap, Credits, Edges, Format, Overrides, Pattern, Point, Rule, Topology};

use crate::support::*;

fn read(bytes: impl AsRef<[u8]>) -> teralife::Result<Pattern> {
    Pattern::read(bytes.as_ref(), "file", Overrides::default())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

fn at_origin(cells: Bitmap) -> Bitmap {
    let corner = cells.bounds().map_or(Point::default(), |bounds| bounds.min);
    cells.moved(Point::default() - corner)
}

pub const GLIDERS: &[&str] = &[
    "x = 3, y = 3,\nrule = Life\nbo$2bo$3o!",
    "x = 3, y = 3, rule = B3/S23 bo$2b o$3o!",
    "x=3,y=3 bo$2bo$3o!",
    "#Reference: none\n#Name: Glider\nbo$2bo$3o!",
    "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bo$2bo$3o",
    "X=1,Y=1,RULE=23/3\nbo$2bo$3o! and then remarks\n[[ ZOOM 4 ]]",
    "\n\n   #C pasted\n   x = 3, y = 3\n   b o$\n   2\n   bo$3o\n!",
    "x\u{a0}=\u{a0}3,\u{a0}y = 3\n\u{a0}bo$2bo\u{200b}$3o!",
    "x = 3, y = 3\nbo$\n#C between rows\n2bo$3o!",
    "#R 5 5\nx = 3, y = 3\nbx$2by$3x!",
    "!Name: Glider\n.O\n..O\nOOO\n",
    "  .*.\n  ..*\n  ***",
    "#Life 1.05\n#N\n#P -1 -1\n.*\n#P -1 0\n..*\n***\n",
    "#Life 1.06\n0 -1\n1\t0\n\n-1 1\n0 1\n1 1\n",
    "1 0\n2 1\n0 2\n1 2\n2 2",
    "[M2] (golly)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
    "xq4_456\n",
    "[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]",
    "Look...\n[code]\n.O\n..O\nOOO\n[/code]\nOOO",
    "Bob\n...\n2023\nWow 2!\n\nx = 3, y = 3\nbo$2bo$3o!\n\nIt flies.",
    "Try this one: x = 3, y = 3, rule = B3/S23 bo$2bo$3o! It flies",
    "See:\n```rle\n#C 50% `quoted`\nbo$2bo$3o\n```\nbo$bo!",
    "`bo$2bo$3o!`",
    "Wow! Try this: bo$2bo$3o! It flies",
    "Hello\nhave you seen `bo$2bo$3o!`, it flies",
    "See ```x = 3, y = 3\nbo$2bo$3o!```",
    "b o$2bo$3o!",
    "A friend wrote:\n> > #N Glider\n> > x = 3, y = 3\n> > bo$2b\n> > o$3o\n> > !\n> Nice.",
    "<pre class=\"rle\">x = 3, y = 3\nbo$2bo$3o\n!</pre>",
    "As a tree:\n\n[M2]\n.*$..*$***$\n4 0 0 0 1\n\nRegards",
    "A glider:\n\n>  *\n>   *\n> ***\n\nSent from a phone",
    " *\n  *\n***",
    "\t\t X\n\t\t  X\n\t\tXXX\n",
    ".O\n    ..O\n    OOO",
    ". O .\n. . O\nO O O",
    ".#.\n..#\n###",
    "#####\n# A title\n#####\n.O\n..O\nOOO",
    "010\n001\n111",
    "Results,,\nExported 2024-01-31 10:00,,\n,,\n0,1,0\n0,0,1\n1,1,1\nTotal: five,,",
    "# saved by numpy\n0.0e+00 1.0e+00 0.0e+00\n0 0 1\n1 1 1\n",
    "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
    "array([[False,  True, False],\n       [False, False,  True],\n       [ True,  True,  True]])",
    "[[0,1,0],[0,0,1],[1,1,1]]",
    "My grid\n\n\"0\";\"1,0\";\"0\"\n0;0;1\n\n1;1;1",
    "\t1\n\t\t1\n1\t1\t1",
    ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
    "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1",
    "P1\n# a comment\n3 3\n01000\n1 1 1 1\n",
];

#[test]
fn every_format_reads_the_same_however_it_was_saved() {
    let glider =
        Bitmap::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (Point::new(x, y), 1))).unwrap();
    for &text in GLIDERS {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let savings: [Vec<u8>; 6] = [
            text.into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{feff}{text}").into(),
            utf16,
            gzip(text.as_bytes()),
        ];
        for (index, bytes) in savings.into_iter().enumerate() {
            let pattern = read(bytes).unwrap_or_else(|error| panic!("{text:?}, saving {index}: {error}"));
            assert_eq!(
                (at_origin(pattern.cells).to_cells(), pattern.rule),
                (glider.to_cells(), Rule::life()),
                "{text:?}, saving {index}"
            );
        }
    }
}

#[test]
fn patterns_land_where_golly_puts_them() {
    for (text, x, y) in [
        ("x = 3, y = 1\n3o!", 0, 0),
        ("#CXRLE Pos=-5000000000,77\nx = 3, y = 1\n3o!", -5_000_000_000, 77),
        ("x = 5, y = 4, rule = B3/S23:T20,20\n3o!", -2, -2),
        ("x = 500, y = 4, rule = B3/S23:T20,20\n3o!", -10, -10),
        ("x = 0, y = 0, rule = B3/S23:P20,20\n3o!", -10, -10),
        ("#r B3/S23:P20,20\n3o!", 0, 0),
        ("#r B3/S23:P4,3\n0000\n0000\n0111", -1, 1),
        ("###\n...\n#..", 0, 0),
        ("[M2]\n*$\n4 0 0 0 1", 0, 1),
        ("#Life 1.06\n-7 9", -7, 9),
    ] {
        assert_eq!(read(text).unwrap().cells.bounds().unwrap().min, Point::new(x, y), "{text}");
    }
    let blank_row = read("OO\n\nO").unwrap().cells;
    assert_eq!(blank_row.bounds().unwrap().height(), 3);
}

#[test]
fn overrides_replace_even_what_is_not_supported() {
    let grid = Topology::Grid("8x8".parse().unwrap(), Edges::Dead);
    let overrides = Overrides { rule: "HighLife".parse().ok(), topology: Some(grid) };
    let pattern =
        Pattern::read(&b"#CXRLE Pos=900,900\nx = 3, y = 1, rule = Unheard:S9\n3o!"[..], "file", overrides).unwrap();
    assert_eq!((pattern.rule_text(), pattern.cells.bounds().unwrap().min), ("B36/S23:P8,8".into(), Point::new(-1, 0)));
}

#[test]
fn errors_give_the_file_the_line_and_the_cause() {
    let tower: String = (4..60).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    for (text, line, cause) in [
        ("", 1, "empty"),
        ("#C only\n#C words\n", 2, "no pattern"),
        ("\n<html>", 2, "format"),
        ("x = 3, y = 3\r\nbo$\r\n2b%o!", 3, "'%'"),
        ("x = 3, y = 3, rule = B3/S23bo$2bo$3o!", 1, "header"),
        ("x = 1, y = 1\n99999999999999999999o!", 2, "limit"),
        ("x = 1, y = 1\n99999999999999o!", 2, "memory"),
        ("x = 1, y = 1\n\nAB!", 3, "state 2"),
        ("x = 1, y = 1, rule = LifeHistory\nG!", 2, "state 7"),
        ("x = 1, y = 1, rule = /2/256\nyP!", 2, "255"),
        ("#C\nx = 1, y = 1, rule = Unheard\no!", 2, "Unheard"),
        ("x = 9, y = 1, rule = B3/S23:T8,8\n9o!", 2, "would fit in 9x8"),
        ("#CXRLE Gen=-4\no!", 1, "generation"),
        ("!\n.O\n.Q", 3, "'Q'"),
        ("oxo\noox\nxxx", 1, "both 'o' and 'x'"),
        (" **\n**.\n *", 2, "indented"),
        ("Look:\n.O?\n..O\nOOO", 2, "format"),
        ("Look:\nwidth = 3, rule = HighLife\nbo$2bo$3o!", 2, "format"),
        ("Look:\n> x = 3, y = 3\n> bo$\n> 2b%o!", 4, "'%'"),
        ("Dear all,\n...\nyours", 1, "format"),
        (".O <- head\n..O\nOOO", 1, "format"),
        ("#VALUE!,1,0\n0,0,1\n1,1,1", 1, "#VALUE!"),
        ("about 0,1,0\n0,0,1\n1,1,1", 1, "format"),
        ("My grid\n0,1,0\n0,0,1\nnone,1,1", 4, "\"none\""),
        ("Wait for it\n...\n...", 3, "no pattern"),
        (&format!("{}****\n*  *", "A long licence\n".repeat(20)), 1, "format"),
        ("!Name: nothing", 1, "no pattern"),
        ("3b!", 1, "no live cells"),
        ("2024", 1, "255"),
        ("0 1 1\n1 0.5 0", 2, "\"0.5\""),
        ("0,1,1\n1,2,0", 2, "state 2"),
        ("0 1 1\n1 1", 2, "cut short"),
        ("0 1\n1 0", 1, "positions or a grid"),
        ("P1 3 3\n010 001", 2, "cut short"),
        ("P1 1 1\n11", 2, "more cells"),
        ("P5 1 1 255 a", 1, "greys"),
        ("!teralife/3 Gen=1\nO", 1, "newer"),
        ("#Life 1.06\n1 2\n3", 3, "not a cell"),
        ("#Life 1.06\n1 99999999999999999999", 2, "limit"),
        ("[M2]\n*$\n4 2 0 0 0", 3, "before it is defined"),
        ("[M2]\n*$\n5 1 0 0 0", 3, "level"),
        ("[M2]\n*********$", 2, "8 x 8"),
        (&format!("[M2]\n*$\n{tower}"), 58, "memory"),
        (&format!("x = 1, y = 1\n{}", "9000000o200$".repeat(50_000)), 1, "memory"),
        ("xq4_15?", 1, "'?'"),
        ("#MCell 4.20\n#GAME Margolus\n#RULE MS,D0\n#L A", 4, "Margolus"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.starts_with(&format!("file:{line}: ")) && message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn what_is_plainly_empty_opens() {
    for text in
        ["x = 0, y = 0\n!", "x = 0, y = 0", "x = 3, y = 1\n3b!", ".\n", "000\n000", "#Life 1.06\n", "[M2]\n#R B3/S23\n"]
    {
        assert!(read(text).unwrap().cells.is_empty(), "{text}");
    }
}

/// One world, as commit bf3fd3b wrote it.
const FORMAT_1: [&str; 4] = [
    "#CXRLE Pos=1,1 Gen=4\n#N G\nx = 3, y = 3, rule = B36/S23:T20,10\nbo$2bo$3o!\n",
    "[M2] (teralife 0.1.0)\n#R B36/S23:T20,10\n#G 4\n#N G\n..*$...*$.***$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n7 0 0 0 4\n",
    "!Name: G\n.O\n..O\nOOO\n",
    "#Life 1.06\n2 1\n3 2\n1 3\n2 3\n3 3\n",
];

#[test]
fn format_1_opens_whole() {
    let glider = read("bo$2bo$3o!").unwrap().cells;
    let full = (glider.clone().moved(Point::new(1, 1)), "B36/S23:T20,10", 4, Some("G"));
    for (text, expected) in FORMAT_1.into_iter().zip([
        full.clone(),
        full.clone(),
        (glider, "B3/S23", 0, Some("G")),
        (full.0, "B3/S23", 0, None),
    ]) {
        let pattern = read(text).unwrap();
        assert_eq!(
            (pattern.cells.clone(), &*pattern.rule_text(), pattern.generation, pattern.credits.name.as_deref()),
            expected
        );
    }
}

#[test]
fn packed_pbm_ignores_the_bits_that_pad_a_row() {
    let cells = read(b"P4\n10 2\n\x0a\xff\x80\x3f").unwrap().cells;
    assert_eq!(cells, read("4bobob2o$o!").unwrap().cells);
}

#[test]
fn the_reader_says_whether_a_rule_is_named() {
    let brain: Rule = "/2/3".parse().unwrap();
    for (text, rule) in [
        ("#C no rule here\nx = 2, y = 1\nAB!", brain),
        ("#r 23/3\nbo$2bo$3o!", Rule::life()),
        ("[M2]\n#R B3/S23\n*$", Rule::life()),
        ("#Life 1.05\n#N\n*", Rule::life()),
    ] {
        assert_eq!(Pattern::read_assuming(brain, text.as_bytes(), "text").unwrap().rule, rule, "{text}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let pattern = after(&built_in("gosper-glider-gun"), &Backend::Cpu, 700);
    for format in [Format::Rle, Format::Macrocell] {
        let whole = written(&pattern, format);
        let body = whole.iter().position(|&byte| byte == b'$').unwrap();
        for length in whole.windows(6).position(|part| part == b"B3/S23").unwrap()..whole.trim_ascii_end().len() {
            let message = read(&whole[..length]).unwrap_err().to_string();
            // A node's number that lacks its last digits names another node.
            assert!(
                length < body || message.contains("cut short") || message.contains("no child"),
                "{length}: {message}"
            );
        }
    }
    for text in ["x = 3, y = 3\nbo$2bo$", "x = 3, y = 3\nbo$2bo$3", "x = 3, y = 2\n3o$b", "[M2]\n*$\n.*$\n4 0 0 0 2"] {
        assert!(read(text).unwrap_err().to_string().contains("cut short"), "{text}");
    }
}

#[test]
fn what_follows_the_end_mark_is_kept_as_comments() {
    let text = "[[ ZOOM 4 ]]\n> #CXRLE Gen=7\n> bo$2bo$3o! Found in 1970\n> #C [[ STOP 4 ]]\n>\n> #r B2/S\n\n\u{1a}";
    let back = read(read(text).unwrap().to_rle().unwrap()).unwrap();
    assert_eq!(back.credits.comments, ["[[ ZOOM 4 ]]", "Found in 1970", "[[ STOP 4 ]]", "", "#r B2/S"]);
    assert_eq!((back.rule, back.generation), (Rule::life(), 7));
}

#[test]
fn a_large_body_reads_as_its_cells_say_whatever_interrupts_it() {
    let soup =
        teralife::Soup { rule: "23/3/40".parse().unwrap(), ..Default::default() }.pattern("900x700".parse().unwrap());
    for pattern in [
        after(&soup.unwrap(), &Backend::Cpu, 30),
        teralife::Soup::default().pattern("900x700".parse().unwrap()).unwrap(),
    ] {
        let text = pattern.to_rle().unwrap();
        let lines: Vec<&str> = text.lines().collect();
        let middle = 3 * lines.len() / 4;
        let with = |line: &str| read([&lines[..middle], &[line], &lines[middle..]].concat().join("\n"));
        for harmless in ["", "\u{a0}", "#C 20$ of remarks!"] {
            assert!(with(harmless).unwrap().cells == pattern.cells, "{harmless}");
        }
        assert!(with("%").unwrap_err().to_string().starts_with(&format!("file:{}: '%'", middle + 1)));
    }
}

#[test]
fn damaged_and_endless_gzip_is_refused() {
    let whole = gzip(GLIDERS[0].as_bytes());
    assert!(read(&whole[..whole.len() - 3]).unwrap_err().to_string().contains("gzip"));
    let bomb = [gzip(b"x = 1, y = 1\n"), gzip(&vec![b' '; 8 << 20]).repeat(100)].concat();
    assert!(read(bomb).unwrap_err().to_string().contains("limit"));
}

fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    pattern.write(format, &mut bytes, "bytes").unwrap();
    bytes
}

#[test]
fn rle_that_is_written_in_pieces_reads_back_whole() {
    for (size, density) in [("40000x300", 0.3), ("3000x3000", 0.0001)] {
        let soup = teralife::Soup { fill: teralife::Fill::Density(density), ..Default::default() };
        let pattern = soup.pattern(size.parse().unwrap()).unwrap();
        let text = pattern.to_rle().unwrap();
        assert!(text.lines().all(|line| line.len() <= 70));
        assert_eq!(read(text).unwrap(), pattern);
    }
}

#[test]
fn credits_survive_and_stay_text() {
    let comments = vec!["  indented, with a ! and é".into(), String::new(), "two\nlines 3o!\r#r B2/S".into()];
    let forged = Credits { comments: vec!["teralife/2 Rule=B2/S".into()], ..Credits::default() };
    let forged = Pattern { credits: forged, ..built_in("glider") };
    assert_eq!(read(written(&forged, Format::Plaintext)).unwrap().rule, Rule::life());
    let credits = Credits { name: Some("A name".into()), author: Some("Someone".into()), comments };
    let pattern = Pattern { credits, ..built_in("glider") };
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext] {
        let back = read(written(&pattern, format)).unwrap();
        assert_eq!((&back.cells, back.rule), (&pattern.cells, pattern.rule));
        assert_eq!((&back.credits.name, &back.credits.author), (&pattern.credits.name, &pattern.credits.author));
        assert_eq!(
            back.credits.comments,
            ["  indented, with a ! and é", "", "two", "lines 3o!", "#r B2/S"],
            "{format:?}"
        );
    }
}

#[test]
fn formats_say_what_they_cannot_hold() {
    assert!(
        Format::Plaintext.check(&"/2/3".parse().unwrap(), Topology::Plane).unwrap_err().to_string().contains("states")
    );
    assert!(Format::Life106.check(&"HighLife".parse().unwrap(), Topology::Plane).unwrap().unwrap().contains("B36/S23"));
    assert!(Format::Macrocell.check(&"B03/S23".parse().unwrap(), Topology::Plane).unwrap().unwrap().contains("Golly"));
    assert_eq!(Format::Plaintext.check(&Rule::life(), Topology::Plane).unwrap(), None);
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sparse.cells");
    std::fs::write(&path, "old").unwrap();
    assert!(read("o9000000$9000000bo!").unwrap().save(&path).unwrap_err().to_string().contains("too large"));
    assert_eq!((std::fs::read_to_string(&path).unwrap(), folder.path().read_dir().unwrap().count()), ("old".into(), 1));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_saved_run_resumes_as_if_unbroken(rule in any_rule(), topology in any_topology(), seed: u64, first in 0u64..300) {
        let start = soup(rule, topology, seed);
        let saved = after(&start, &Backend::Cpu, first);
        let formats = [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106];
        let holds_everything = rule.states() == 2 && (rule, topology) != (Rule::life(), Topology::Plane);
        for &format in &formats[..if holds_everything { 4 } else { 2 }] {
            let resumed = read(written(&saved, format)).unwrap();
            prop_assert!(after(&resumed, &Backend::Cpu, 7) == after(&start, &Backend::Cpu, first + 7), "{format:?}");
        }
    }

    #[test]
    fn two_state_formats_keep_the_cells(topology in any_topology(), seed: u64, x in -1i64 << 50..1 << 50) {
        let cells = after(&soup(Rule::life(), topology, seed), &Backend::Cpu, 9).cells.moved(Point::new(x, -x));
        let pattern = Pattern { cells, ..Pattern::default() };
        for format in [Format::Rle, Format::Macrocell, Format::Life106] {
            prop_assert!(read(written(&pattern, format)).unwrap() == pattern, "{format:?}");
        }
        prop_assert!(read(written(&pattern, Format::Plaintext)).unwrap().cells == at_origin(pattern.cells));
    }
}

#[test]
fn a_cell_right_at_the_limit_comes_back_from_macrocell() {
    let (pattern, mut saved) = (read(b"#Life 1.06\n0 -1\n1 1152921504606846976").unwrap(), Vec::new());
    pattern.write(Format::Macrocell, &mut saved, "saved").unwrap();
    assert_eq!(read(&saved).unwrap().cells, pattern.cells);
}

#[test]
fn no_comment_keeps_a_saved_pattern_from_opening() {
    let credits = teralife::Credits { name: None, author: Some("Xo".into()), comments: vec!["a\0b".into()] };
    let pattern = Pattern { credits, ..read(b"bo$2bo$3o!").unwrap() };
    assert_eq!(read(pattern.to_rle().unwrap().as_bytes()).unwrap(), pattern);
}
