//! Each family's example does what its description says.

use teralife::{Backend, Behaviour, Bitmap, EXAMPLES, Point, Rect, identify};

use crate::support::*;

fn cells_after(name: &str, generations: u64) -> Bitmap {
    after(&built_in(name), &Backend::Cpu, generations).cells
}

fn behaviour(name: &str) -> Behaviour {
    identify(&built_in(name), 1000, &Backend::Cpu, || true).unwrap()
}

/// Whether nothing is left but copies of the pattern, each moved by one of the `steps`.
fn is_copied(name: &str, generations: u64, steps: impl IntoIterator<Item = Point>) -> bool {
    let copies = steps.into_iter().flat_map(|step| built_in(name).cells.moved(step).to_cells());
    cells_after(name, generations) == Bitmap::from_cells(copies).unwrap()
}

#[test]
fn each_is_what_it_says() {
    for example in EXAMPLES {
        let name = example.name;
        let width = |generations| cells_after(name, generations).bounds().unwrap().width();
        let count = |generations, wanted: u8| {
            cells_after(name, generations).to_cells().iter().filter(|cell| cell.1 == wanted).count()
        };
        let holds = match name {
            "Bosco" => width(1500) > 1000 && count(1500, 1) < 1000,
            // The clocks' periods are 12 and 18, and where two pulses meet neither gets through.
            "WireWorld" => {
                let is_lit = |generation| cells_after(name, generation).get(Point::new(30, 4)) == 1;
                matches!(behaviour(name), Behaviour::Repeats { period: 36, .. })
                    && (100..136).filter(|&at| is_lit(at)).count() == 3 + 2 - 2
            }
            "Langton's ant" => width(12_040) == width(11_000) + 20 && count(12_040, 1) == count(11_000, 1) + 120,
            "Langton's loops" => {
                let (parent, later) = (built_in(name).cells, cells_after(name, 151));
                later.cropped(parent.bounds().unwrap().moved(Point::new(11, 0))) == parent.moved(Point::new(11, 0))
            }
            "LifeHistory" => {
                on_tiles(after(&built_in(name), &Backend::Cpu, 1103), &Backend::Cpu).population().unwrap() == 116
                    && count(1103, 2) > 5000
            }
            "LifeSuper" => count(300, 10) > 500 && count(300, 12) > 500,
            "Rule 30" => {
                let middle = cells_after(name, 7).cropped(Rect::new(Point::default(), 1, 8)).to_cells();
                middle.iter().map(|(cell, _)| cell.y).eq([0, 1, 3, 4, 5])
            }
            "Star Wars" => count(400, 1) > 2 * count(100, 1) && count(100, 1) > 50,
            "Diamond" => width(200) == 402 && count(200, 1) + count(200, 2) == 8 * 200 + 4,
            "Replicator" => is_copied(name, 12, [Point::new(-2, -2), Point::new(2, 2)]),
            "Fredkin's copier" => {
                let around = Rect::centred(3, 3).points().filter(|&step| step != Point::default());
                is_copied(name, 8, around.map(|step| Point::new(8 * step.x, 8 * step.y)))
            }
            "Ladders" => {
                let later = cells_after(name, 400);
                later.population() > 20_000
                    && cells_after(name, 200).to_cells().iter().all(|cell| later.get(cell.0) == 1)
            }
            "Snowflake" => {
                let cells = cells_after(name, 27);
                width(27) == 55
                    && cells.to_cells().iter().all(|(cell, _)| cells.get(Point::new(cell.x - cell.y, cell.x)) == 1)
            }
            "tlife" => {
                matches!(behaviour(name), Behaviour::Repeats { after: 0, period: 5, displacement } if displacement.y != 0)
            }
            _ => false,
        };
        assert!(holds, "{name}: {}", example.about);
    }
}
