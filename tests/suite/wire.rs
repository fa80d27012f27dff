//! What a browser's workers pass to one another arrives as it was.

use serde::Serialize;
use serde::de::DeserializeOwned;
use teralife::census::Census;
use teralife::search::{Haul, Search, Symmetry, Terms};
use teralife::{
    Backend, BuiltIn, EngineName, Format, Gpu, Level, NAMED_RULES, Options, Overrides, Pattern, Rect, Rule, Simulation,
    Size, Snapshot, Soup, Values, parse_count,
};

fn passed<T: Serialize + DeserializeOwned>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_stdvec(value).unwrap()).unwrap()
}

fn macrocell(world: &Snapshot) -> Vec<u8> {
    let mut text = Vec::new();
    world.write(Format::Macrocell, &mut text, "text").unwrap();
    text
}

#[test]
fn rules_of_every_family() {
    let table = b"@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2\n";
    let spelled =
        ["B2-a/S12", "B2/S34H", "B0/S4V", "B03/S23", "LifeSuper", "B36/S23History", "W30", "R2,C3,S2-3,B3,N+"];
    let rules = NAMED_RULES.iter().map(|&(name, _)| name).chain(spelled).map(|text| text.parse().unwrap());
    for rule in rules.chain([Rule::read(&table[..], "any.rule".as_ref()).unwrap()]) {
        assert_eq!(passed(&rule), rule);
    }
}

#[test]
fn bitmaps_and_trees() {
    for built_in in BuiltIn::all() {
        let pattern = built_in.pattern(Overrides::default()).unwrap();
        assert_eq!(Pattern::try_from(passed(&Snapshot::from(pattern.clone()))).unwrap(), pattern);
    }
    for name in ["gosper glider gun", "x = 5, y = 3, rule = LifeHistory\n.A.2D$2.A$3A!"] {
        let options = Options { engine: EngineName::HashLife, ..Backend::Cpu.into() };
        let mut world = Simulation::start(Snapshot::find(name, Overrides::default()).unwrap(), &options).unwrap();
        world.advance_to(&parse_count("1e25").unwrap()).unwrap();
        let tree = world.snapshot().unwrap();
        assert!(passed(&tree).cells.is_tree() && macrocell(&passed(&tree)) == macrocell(&tree), "{name}");
    }
}

#[test]
fn a_census_and_the_haul_of_a_search_with_no_threads() {
    let census = Census::of(&"2o4b3o$2o3$bo$2bo$3o!".parse().unwrap()).unwrap();
    assert!(!census.entries.is_empty() && passed(&census) == census);
    let start = || Haul::new(Terms::new(Rule::life(), Symmetry::default(), Some("k_wire")).unwrap());
    let haul = Search::start_alone(start(), 5..305).unwrap().finish().unwrap();
    assert_eq!(passed(&haul), Search::start(start(), 5..305, &Backend::Cpu).unwrap().finish().unwrap());
}

#[test]
fn samples_from_a_gpu() {
    let soup = Soup::default().pattern(Size::new(300, 200).unwrap()).unwrap();
    let [on_cpu, on_gpu] = [Backend::Cpu, Backend::gpu(Gpu::open(None).unwrap())].map(|backend| {
        let mut world = Simulation::new(soup.clone(), &backend).unwrap();
        let samples = pollster::block_on(world.sample_to_main_memory(Level(1), &Rect::centred(300, 200).into()));
        let Values::Host(bytes) = passed(&samples.unwrap()).raster.values else { panic!("they are still on the GPU") };
        bytes
    });
    assert!(on_cpu == on_gpu && on_cpu.iter().any(|&value| value > 0));
}
