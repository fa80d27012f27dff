//! Sharing a world by a link, and links that are typed by hand or damaged.

use pollster::FutureExt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use teralife::{Count, Edges, Fill, Pattern, Size, Soup, THEMES, parse_count};

use super::driver::Window;
use crate::app::command::Command;
use crate::app::messages::Request;
use crate::app::permalink::{Permalink, Source};
use crate::app::workbench::Effect;

fn share(window: &mut Window, command: Command) -> Option<Permalink> {
    window.workbench().apply(command);
    window.settle();
    let link = |effect| if let Effect::Share(link) = effect { Some(*link) } else { None };
    window.workbench().effects.drain(..).find_map(link)
}

fn opened(fragment: &str) -> Window {
    let mut window = Window::open(Some("block"));
    window.paste(&format!("https://example.org/life/#{fragment}"));
    window.until("the generation", |window| window.desk().status.loads > 1 && !window.desk().status.playing);
    window.settle();
    window
}

fn go_to(window: &mut Window, generation: Count) {
    window.workbench().link.send(Request::GoTo(generation.clone()));
    window.until("the generation", |window| window.desk().status.generation == generation);
    window.settle();
}

fn world_of(fragment: &str) -> teralife::Result<Pattern> {
    fragment.parse::<Permalink>()?.source.open().block_on()?.0.into_snapshot()?.try_into()
}

#[test]
fn a_link_brings_back_the_cells_the_rule_the_view_and_the_theme() {
    for name in [
        "gosper glider gun",
        "x = 3, y = 1, rule = WireWorld:T40,30\nABC!",
        "#CXRLE Pos=-9,4\nx = 3, y = 1, rule = R2,C3,S2-3,B3,N+\n3A!",
    ] {
        let mut window = Window::open(Some(name));
        go_to(&mut window, 7u8.into());
        window.desk().preferences.theme = THEMES[2].with_colours("orange".parse().ok(), None);
        window.desk().view.pan([130.0, -70.0]);
        let link = share(&mut window, Command::Share).unwrap();
        let mut other = opened(&link.to_string());
        assert_eq!(other.saved(), window.saved());
        assert_eq!(other.desk().preferences.theme, window.desk().preferences.theme);
        assert_eq!(other.desk().view.camera.scale(), window.desk().view.camera.scale());
        let [here, there] = [&mut window, &mut other].map(|window| window.desk().view.clone());
        let offset = (&here.camera.cell_under(here.middle()) - &there.camera.cell_under(there.middle())).roughly();
        assert!(offset.iter().all(|cells| cells.abs() <= 1.0), "{offset:?}");
        assert!(other.desk().shows_panels && !share(&mut window, Command::Embed).unwrap().shows_panels);
    }
}

#[test]
fn a_soup_goes_by_its_seed_and_what_edits_have_changed() {
    let mut window = opened("v=1&seed=7&size=3000x2500&rule=345/2/4&paused");
    go_to(&mut window, 20u8.into());
    let link = share(&mut window, Command::Share).unwrap().to_string();
    assert!(link.len() < 200 && opened(&link).saved() == window.saved(), "{link:.300}");

    window.desk().view.enlarge_to(8.0);
    window.click_cell((3, 3));
    window.drag(Default::default(), (-9, 7), (9, 7));
    for generation in [20u8, 33] {
        go_to(&mut window, generation.into());
        let link = share(&mut window, Command::Share).unwrap().to_string();
        let mut other = opened(&link);
        assert!(link.len() < 2000 && other.saved() == window.saved(), "{link:.300}");
        assert_eq!(share(&mut other, Command::Share).unwrap().source, link.parse::<Permalink>().unwrap().source);
    }

    window.workbench().link.send(Request::SetRule("345/2/5".parse().unwrap(), None));
    assert!(share(&mut window, Command::Share).is_none() && window.shows("too much for a link"));
    window.desk().select("-5,-5,30,20".parse().ok());
    let link = share(&mut window, Command::Share).unwrap().to_string();
    let selected = window.saved().cells.cropped(teralife::Rect::new(teralife::Point::new(-5, -5), 30, 20));
    assert!(!selected.is_empty() && opened(&link).saved().cells == selected);
}

#[test]
fn a_tree_beyond_64_bits_fits_in_a_link() {
    let mut window = Window::open(Some("gosper glider gun"));
    go_to(&mut window, parse_count("3e30").unwrap());
    let link = share(&mut window, Command::Share).unwrap().to_string();
    let (here, there) = (window.desk().status.clone(), opened(&link).desk().status.clone());
    assert_eq!((there.generation, there.population, there.bounds), (here.generation, here.population, here.bounds));
}

#[test]
fn links_of_version_1_keep_their_meaning() {
    let soup = |soup: Soup, side| soup.pattern(Size::new(side, side).unwrap()).unwrap();
    let seeded = Soup { seed: 5, ..Soup::default() };
    for (fragment, expected) in [
        ("seed=5", soup(seeded, 2048)),
        (
            "v=1&seed=5&size=64x64&edges=dead&random=.5",
            soup(Soup { edges: Some(Edges::Dead), fill: Fill::Density(0.5), ..seeded }, 64),
        ),
        ("rule=B3%2FS23%3AT64%2C64&cells=99&seed=5&", soup(Soup { fill: Fill::Cells(99), ..seeded }, 64)),
        ("pattern=bo$2bo$3o!", "bo$2bo$3o!".parse().unwrap()),
        ("pattern=Gosper%20glider%20gun", Pattern::find("gosper glider gun", Default::default()).unwrap()),
        (
            "v=1&theme=aurora&view=-9,-9,20,20&paused=1&data=H4sIAAAAAAACA6tQsFUw1lGohFBFpTmpQJaTsZl-sJExV1K-ihEQG-crcgEAYnvoLSgAAAA",
            "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!".parse().unwrap(),
        ),
    ] {
        assert!(world_of(fragment).unwrap() == expected, "{fragment}");
    }
}

#[test]
fn a_bad_link_names_the_cause_and_leaves_the_world() {
    let whole = share(&mut Window::open(Some("gosper glider gun")), Command::Share).unwrap().to_string();
    let mut window = Window::open(Some("block"));
    for (fragment, cause) in [
        ("v=2", "version 2"),
        ("v=1&sead=5", "\"sead\" is unknown"),
        ("v=1&seed=1&seed=2", "repeated"),
        ("v=1&pattern=glider&seed=2", "out of place"),
        ("v=1&seed=-1", "seed: "),
        ("v=1&theme=<b>pink", "no theme \"<b>pink\""),
        ("v=1&size=2000000000x2000000000", "too large"),
        ("v=1&rule=B3/S23:T9,9&size=5x5", "suffix"),
        ("v=1&pattern=Dear%20Sir", "not a pattern"),
        (&format!("v=1&data={}", "A".repeat(500_000)), "the limit is 500000"),
        (&whole[..whole.len() - 9], "link does not open"),
    ] {
        window.paste(&format!("https://example.org/#{fragment}"));
        assert!(
            window.shows(cause),
            "{cause}: {:?}",
            Vec::from_iter(window.desk().remarks.0.iter().map(|remark| &remark.text))
        );
        assert_eq!(window.counts().1, 4);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_link_is_refused_or_says_the_same_when_written_again(
        fields in prop::collection::vec(
            "(v=1|paused|follow=1|panels=0|edges=(open|dead)|theme=(light|aurora)|alive=[0-9a-f]{3}|speed=(max|[0-9.]{1,4})\
             |(seed|gen|cells|zoom)=[0-9e^-]{1,5}|random=0?\\.[0-9]{1,20}|size=[0-9]{1,3}x[0-9]{1,3}|view=(-?[0-9]{1,30},){3}[0-9]\
             |rule=(B3[0-8]/S2|/2/3|R2,C0,S2,B3,N%2B|WireWorld)(:[TKPCS][0-9]{1,2}\\*?(,[0-9]{1,2})?)?|(data|changes)=[A-Za-z0-9_-]{0,9}|\\PC{0,6})",
            0..5,
        )
    ) {
        if let Ok(link) = fields.join("&").parse::<Permalink>()
            && !matches!(link.source, Source::Pattern { setup, .. } if setup != teralife::Setup::default())
        {
            let again: Permalink = link.to_string().parse().unwrap();
            prop_assert_eq!(again, link);
        }
    }
}
