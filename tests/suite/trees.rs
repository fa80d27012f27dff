//! Cells as a tree against the same cells as a bitmap: in edits, and in files.

use proptest::prelude::*;
use teralife::{
    BigPoint, BigRect, Bitmap, Cells, Count, Format, Overrides, Pattern, Point, Rect, Snapshot, Transform, parse_count,
};

use crate::support::*;

fn any_point() -> impl Strategy<Value = Point> {
    (-150i64..150, -150i64..150).prop_map(|(x, y)| Point::new(x, y))
}

/// Under a rule with so many states.
fn any_pattern() -> impl Strategy<Value = Pattern> {
    let cells = prop::collection::vec((any_point(), any::<u8>()), 0..120);
    (cells, prop::sample::select(&[2u16, 5, 256]), 1i64..40).prop_map(|(cells, states, crowding)| {
        let place = |cell: Point| Point::new(cell.x / crowding, cell.y / crowding);
        let cells = cells.into_iter().map(|(cell, state)| (place(cell), (u16::from(state) % states) as u8));
        let rule = if states == 2 { "Life".into() } else { format!("23/3/{states}") };
        Pattern { cells: Bitmap::from_cells(cells).unwrap(), rule: rule.parse().unwrap(), ..Pattern::default() }
    })
}

fn any_far_point() -> impl Strategy<Value = BigPoint> {
    any::<[i128; 2]>().prop_map(|[x, y]| BigPoint::new(x, y))
}

fn as_tree(pattern: &Pattern) -> Snapshot {
    let snapshot = in_tree(pattern.clone(), None).snapshot().unwrap();
    assert!(snapshot.cells.is_tree());
    snapshot
}

fn moved_back(cells: Cells, far: &BigPoint) -> Bitmap {
    cells.moved(&(&BigPoint::default() - far)).unwrap().into_bitmap().unwrap()
}

fn text(snapshot: &Snapshot, format: Format) -> String {
    let mut bytes = Vec::new();
    snapshot.write(format, &mut bytes, "text").unwrap();
    String::from_utf8(bytes).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_tree_is_measured_and_cut_like_a_bitmap(pattern in any_pattern(), far in any_far_point(), a in any_point(), b in any_point()) {
        let cells = as_tree(&pattern).cells.moved(&far).unwrap();
        prop_assert_eq!(cells.population(), pattern.cells.population().into());
        prop_assert_eq!(cells.bounds(), pattern.cells.bounds().map(|bounds| BigRect::from(bounds).moved(&far)));
        let area = Rect::spanning(a, b);
        let mut world = in_tree(Snapshot { cells, ..pattern.clone().into() }, None);
        let part = world.read(&BigRect::from(area).moved(&far)).unwrap();
        prop_assert_eq!(moved_back(part, &far).to_cells(), pattern.cells.cropped(area).to_cells());
    }

    #[test]
    fn a_tree_turns_like_a_bitmap(pattern in any_pattern(), far in any_far_point(), a in any_point(), b in any_point()) {
        let (frame, cells) = (Rect::spanning(a, b), as_tree(&pattern).cells.moved(&far).unwrap());
        for transform in [Transform::Clockwise, Transform::Anticlockwise, Transform::FlipHorizontal, Transform::FlipVertical] {
            let turned = cells.transformed(transform, &BigRect::from(frame).moved(&far)).unwrap();
            prop_assert_eq!(moved_back(turned, &far).to_cells(), pattern.cells.transformed(transform, frame).unwrap().to_cells());
        }
    }

    #[test]
    fn trees_differ_and_lose_states_like_bitmaps(first in any_pattern(), second in any_pattern(), states in 2u16..9) {
        let cells_of = |cells: teralife::Result<Cells>| cells.unwrap().into_bitmap().unwrap().to_cells();
        let (tree, bitmap, other) = (as_tree(&first).cells, Cells::from(first.cells), Cells::from(second.cells));
        let difference = tree.clone().difference(other.clone()).unwrap();
        prop_assert_eq!(cells_of(bitmap.clone().difference(difference)), cells_of(Ok(other)));
        let [from, to] = [256, states].map(|states| format!("/2/{states}").parse().unwrap());
        prop_assert_eq!(cells_of(tree.under_rule(&from, &to)), cells_of(bitmap.under_rule(&from, &to)));
    }

    #[test]
    fn a_tree_gives_the_files_that_a_bitmap_gives(pattern in any_pattern()) {
        for format in [Format::Rle, Format::Macrocell] {
            prop_assert_eq!(text(&as_tree(&pattern), format), text(&pattern.clone().into(), format));
        }
    }

    #[test]
    fn files_keep_positions_and_generations_beyond_64_bits(pattern in any_pattern(), far in any_far_point(), generation: u128) {
        let cells = as_tree(&pattern).cells.moved(&far).unwrap();
        let snapshot = Snapshot { cells, generation: generation.into(), ..pattern.clone().into() };
        for format in [Format::Rle, Format::Macrocell] {
            let read = Snapshot::read(text(&snapshot, format).as_bytes(), "text", Overrides::default()).unwrap();
            prop_assert_eq!(read.generation, generation.into());
            prop_assert_eq!(moved_back(read.cells, &far).to_cells(), pattern.cells.to_cells());
        }
    }
}

#[test]
fn the_deepest_file_is_read_counted_run_cut_turned_and_written_without_expanding_it() {
    // A block in every square of 8 x 8 cells.
    let tower: String = (4..=1003).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let snapshot =
        Snapshot::read(format!("[M2]\n$.**$.**$\n{tower}").as_bytes(), "text", Overrides::default()).unwrap();
    let mut world = in_tree(snapshot, None);
    world.advance_to(&parse_count("2^900").unwrap()).unwrap();
    assert_eq!(world.exact_population().unwrap(), Count::from(1u8) << 2002);
    assert!(text(&world.snapshot().unwrap(), Format::Macrocell).ends_with(&tower));
    assert_eq!(world.region(Rect::centred(80, 80)).unwrap().population(), 400);

    let half = BigRect { min: BigPoint::new(0, 0), ..world.exact_bounds().unwrap().unwrap() };
    let turned = world.read(&half).unwrap().transformed(Transform::Clockwise, &half).unwrap();
    assert_eq!(turned.population(), Count::from(1u8) << 2000);
    let refusal = Snapshot::read(format!("[M2]\n*$\n{tower}1004 1001 0 0 0").as_bytes(), "text", Overrides::default());
    assert!(refusal.unwrap_err().to_string().contains("the limit is 1003"));
}

#[test]
fn counts_are_read_as_people_write_them() {
    for (text, count) in [
        ("12", 12u128),
        (" 1_000 ", 1000),
        ("1e30", 10u128.pow(30)),
        ("2.5E3", 2500),
        ("2^100", 1 << 100),
        ("10**3", 1000),
        ("2 ^ 3", 8),
    ] {
        assert_eq!(parse_count(text).unwrap(), count.into(), "{text}");
    }
    for text in ["", "-1", "1.5", "1.55e1", "e5", "2^", "2^-1", "2^1001", "1e302", "7^99999999999999999999", "0x10"] {
        assert!(parse_count(text).is_err(), "{text}");
    }
}
