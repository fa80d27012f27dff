//! Rule tables: what they mean, where they are found, and that a pattern carries its own.

use std::rc::Rc;

use proptest::prelude::*;
use teralife::{Backend, Format, Overrides, Pattern, Rule, Simulation, Topology};

use crate::engines::{any_steps, assert_runs_like};
use crate::golly::{in_golly, shape};
use crate::reference::{Law, Reference};
use crate::support::*;

type Layout = (&'static str, &'static [(i64, i64)], &'static [&'static str]);

#[rustfmt::skip]
const LAYOUTS: [Layout; 4] = [
    ("vonNeumann", &[(0, -1), (1, 0), (0, 1), (-1, 0)], &["none", "permute", "rotate4", "rotate4reflect", "reflect_horizontal"]),
    ("Moore", &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        &["none", "permute", "rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"]),
    ("hexagonal", &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        &["none", "permute", "rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[(-1, 0), (1, 0)], &["none", "permute", "reflect"]),
];

/// Every entry is a variable, by its number. The first nine hold every state, and the last ones a state each.
#[derive(Clone, Debug)]
struct Table {
    layout: Layout,
    symmetry: &'static str,
    states: usize,
    variables: Vec<Vec<u8>>,
    transitions: Vec<Vec<usize>>,
}

impl Table {
    fn text(&self) -> String {
        let Self { layout: (name, ..), symmetry, states, .. } = self;
        let mut text = format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{name}\nsymmetries:{symmetry}\n");
        let list = |items: Vec<String>| items.join(",");
        for (number, values) in self.variables.iter().enumerate() {
            text += &format!("var v{number}={{{}}}\n", list(values.iter().map(u8::to_string).collect()));
        }
        let word = |&number: &usize| match &self.variables[number][..] {
            [only] => only.to_string(),
            _ => format!("v{number}"),
        };
        self.transitions.iter().fold(text, |text, entries| text + &list(entries.iter().map(word).collect()) + "\n")
    }

    /// The next state, if the `entries` match the `cells` in some order that `may_pair` allows. `values` has those
    /// of the variables so far.
    fn matched(
        &self,
        entries: &[usize],
        cells: &mut Vec<u8>,
        values: &mut Vec<(usize, u8)>,
        is_free: bool,
    ) -> Option<u8> {
        let value_of =
            |values: &[(usize, u8)]| values.iter().find(|(number, _)| *number == entries[0]).map(|pair| pair.1);
        if cells.is_empty() {
            return Some(value_of(values).unwrap_or(self.variables[entries[0]][0]));
        }
        (0..if is_free && !values.is_empty() { cells.len() } else { 1 }).find_map(|index| {
            let state = cells[index];
            let is_repeat = cells[..index].contains(&state);
            if is_repeat
                || !self.variables[entries[0]].contains(&state)
                || value_of(values).is_some_and(|bound| bound != state)
            {
                return None;
            }
            values.push((entries[0], cells.remove(index)));
            let next = self.matched(&entries[1..], cells, values, is_free);
            cells.insert(index, values.pop().unwrap().1);
            next
        })
    }

    fn law(self) -> Law {
        let ring = self.layout.1;
        let turns = self.symmetry.matches(char::is_numeric).next().map_or(1, |digit| digit.parse().unwrap());
        let mut orders =
            Vec::from_iter((0..turns).map(|turn| {
                Vec::from_iter((0..ring.len()).map(|index| (index + turn * ring.len() / turns) % ring.len()))
            }));
        if self.symmetry.contains("reflect") {
            let mirrored = |&index: &usize| ring.len().max(3) - index - usize::from(ring.len() == 2) * 2;
            orders.extend(
                orders.clone().iter().map(|order| order.iter().map(|index| mirrored(index) % ring.len()).collect()),
            );
        }
        Rc::new(move |at, _, _| {
            let in_order = |order: &Vec<usize>| {
                Vec::from_iter([(0, 0)].iter().chain(order.iter().map(|&index| &ring[index])).map(|&(x, y)| at(x, y)))
            };
            let mut views: Vec<_> = orders.iter().map(in_order).collect();
            let mut next = |entries: &Vec<usize>| {
                views
                    .iter_mut()
                    .find_map(|cells| self.matched(entries, cells, &mut Vec::new(), self.symmetry == "permute"))
            };
            self.transitions.iter().find_map(&mut next).unwrap_or(at(0, 0))
        })
    }
}

fn any_table() -> impl Strategy<Value = Table> {
    let states = prop_oneof![4 => 2usize..9, 2 => 9usize..40, 1 => Just(256)];
    let dice = |count| prop::collection::vec(any::<u8>(), count);
    (
        prop::sample::select(&LAYOUTS),
        any::<usize>(),
        states,
        prop::collection::vec(dice(12), 3),
        prop::collection::vec(dice(10), 1..14),
    )
        .prop_map(|(layout, pick, states, subsets, rows)| {
            let symmetry = layout.2[pick % layout.2.len()];
            // With more, a table often takes a second to compile, and its permutations may pass the limit.
            let is_kept_small = layout.1.len() > 4 && (pick % 11 != 0 || symmetry == "permute");
            let states = if is_kept_small { states.min(12) } else { states };
            let all = Vec::from_iter((0..states).map(|state| state as u8));
            let mut variables = vec![all.clone(); 9];
            for dice in subsets {
                variables.push(
                    all.iter().copied().filter(|&state| state == 0 || dice[usize::from(state) % 12] < 128).collect(),
                );
            }
            variables.extend(all.iter().map(|&state| vec![state]));
            let (inputs, state) = (layout.1.len() + 1, |die: u8| 12 + usize::from(die) % states);
            let transition = |dice: Vec<u8>| {
                // One variable at most is bound among the old states, so that Golly is quick.
                let entry = |place: usize| match dice[place] {
                    ..130 => place,
                    130..170 => 12,
                    170..215 => 9 + usize::from(dice[9]) % 3,
                    die => state(die.wrapping_mul(31)),
                };
                let mut entries: Vec<_> = (0..inputs).map(entry).collect();
                entries.push(if dice[9] < 60 && states < 256 { entries[0] } else { state(dice[9]) });
                entries
            };
            let transitions = [vec![12; inputs + 1]].into_iter().chain(rows.into_iter().map(transition)).collect();
            Table { layout, symmetry, states, variables, transitions }
        })
}

fn carried_by_a_pattern(table: &str) -> teralife::Result<Rule> {
    let name = table.split_whitespace().nth(1).unwrap();
    Ok(format!("x = 1, y = 1, rule = {name}\nA!\n{table}").parse::<Pattern>()?.rule)
}

fn small_soup(table: &Table, topology: Topology, seed: u64) -> Pattern {
    let mut pattern = soup(carried_by_a_pattern(&table.text()).unwrap(), topology, seed);
    let corner = pattern.cells.bounds().unwrap_or(teralife::Rect::centred(1, 1)).min;
    pattern.cells = pattern.cells.cropped(teralife::Rect::new(corner, 30, 24));
    pattern
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_cpu_and_hashlife_run_any_table(table in any_table(), topology in any_topology(), seed: u64, turns in any_steps()) {
        let (pattern, law) = (small_soup(&table, topology, seed), table.law());
        assert_runs_like(on_tiles(pattern.clone(), &Backend::Cpu), Reference::under(law.clone(), &pattern), &turns);
        let pattern = Pattern { topology: Topology::Plane, ..pattern };
        assert_runs_like(in_tree(pattern.clone(), None), Reference::under(law, &pattern), &turns[..1]);
    }

    #[test]
    fn golly_agrees_and_every_file_carries_its_table(table in any_table(), topology in any_topology(), seed: u64) {
        let pattern = small_soup(&table, topology, seed);
        prop_assert!(shape(in_golly(&pattern, ["rle", "mc"][seed as usize % 2], 7)) == shape(after(&pattern, &Backend::Cpu, 7)));
        for format in [Format::Rle, Format::Macrocell] {
            let mut file = Vec::new();
            pattern.write(format, &mut file, "file").unwrap();
            prop_assert_eq!(&Pattern::read(&file[..], "file", Overrides::default()).unwrap(), &pattern);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn the_gpu_runs_any_table(table in any_table(), topology in any_topology(), seed: u64, turns in any_steps()) {
        let pattern = small_soup(&table, topology, seed);
        prop_assume!(table.states <= 12 || table.layout.1.len() == 2);
        assert_runs_like(on_tiles(pattern.clone(), &Backend::gpu(gpu())), Reference::under(table.law(), &pattern), &turns);
    }
}

#[test]
fn gollys_own_trees_and_tables_agree() {
    for name in ["Life", "StarWars", "Evoloop", "Ed-rep", "Perrier", "Tempesti", "HPP", "Turmite_180121020081"] {
        let rule: Rule = format!("/usr/share/golly/Rules/{name}.rule").parse().unwrap();
        let pattern = Pattern {
            topology: Topology::Plane,
            ..soup(rule, Topology::parse_rule("Life:P150").unwrap().1.unwrap(), 2)
        };
        let (theirs, mut tree) = (shape(in_golly(&pattern, "rle", 21)), in_tree(pattern.clone(), None));
        tree.advance(21).unwrap();
        assert!(!theirs.is_empty() && shape(tree.to_pattern().unwrap()) == theirs, "{name}");
        assert!(backends().iter().all(|backend| shape(after(&pattern, backend, 21)) == theirs), "{name}");
    }
}

#[test]
fn a_table_too_tangled_for_a_tree_runs_on_the_cpu() {
    let mut variables = vec![Vec::from_iter(0..34); 9];
    variables.extend([2, 3, 4].map(|step| (0..34).step_by(step).collect()));
    variables.extend((0..34).map(|state| vec![state]));
    let transitions = [
        [12, 12, 12, 12, 12, 12, 12, 12, 12, 12],
        [0, 12, 25, 3, 4, 5, 6, 7, 12, 22],
        [0, 11, 11, 16, 11, 11, 21, 7, 42, 45],
        [0, 12, 2, 3, 9, 5, 6, 9, 12, 35],
        [12, 10, 12, 10, 4, 5, 6, 10, 8, 25],
        [9, 1, 2, 9, 12, 9, 9, 9, 12, 41],
        [12, 1, 12, 11, 11, 5, 24, 7, 8, 29],
        [0, 1, 10, 3, 4, 33, 6, 10, 8, 38],
    ];
    let transitions = transitions.map(Vec::from).into();
    let table = Table { layout: LAYOUTS[1], symmetry: "rotate8reflect", states: 34, variables, transitions };
    let (pattern, law) = (small_soup(&table, Topology::Plane, 1), table.law());
    let refusal = Simulation::new(pattern.clone(), &Backend::gpu(gpu())).err().unwrap();
    assert!(refusal.to_string().contains("too tangled"), "{refusal}");
    for world in [on_tiles(pattern.clone(), &Backend::Prefer(gpu())), in_tree(pattern.clone(), None)] {
        assert_runs_like(world, Reference::under(law.clone(), &pattern), &[(Vec::new(), 9)]);
    }
}

const START: &str = "@RULE Bad\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";

#[test]
fn a_bad_table_gets_its_line() {
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let huge =
        format!("{}var a={{{all}}}\nvar b=a\nvar c=a\n", START.replace(":3", ":256").replace("vonNeumann", "Moore"));
    let tree = "@RULE Bad\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n";
    for (table, line, cause) in [
        (format!("{START}0,1,0,0,0,3"), 8, "no state 3"),
        (format!("{START}\n# a remark\n0,1,0,q,0,1"), 10, "\"q\" is neither"),
        (format!("{START}0,1,0"), 8, "6 entries"),
        (format!("{START}var a={{1,2}}\n0,1,0,0,0,a"), 9, "the new state"),
        (format!("{START}0,0,0,0,0,1"), 4, "empty space"),
        (START.replace("none", "rotate8"), 7, "rotate4, "),
        (START.replace("vonNeumann", "Margolus"), 6, "one of"),
        (START.replace(":3", ":257"), 5, "2 to 256"),
        ("@RULE Bad\n@TABLE\n0,1,0,0,0,1".into(), 5, "n_states"),
        (format!("{huge}1,a,a,b,b,c,c,0,0,1"), 11, "expands past the limit"),
        (format!("{}0,a,a,b,b,1,2,3,4,1", huge.replace("none", "permute")), 4, "too large"),
        (format!("{tree}2 0 1"), 9, "no earlier node"),
        (format!("{tree}2 0 0"), 9, "level 5"),
        (tree.into(), 7, "num_nodes"),
    ] {
        let message = carried_by_a_pattern(&table).unwrap_err().to_string();
        assert!(message.starts_with(&format!("text:{line}: ")) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_table_as_people_type_it_means_the_same() {
    let clean = carried_by_a_pattern(&format!("{START}0,1,0,0,0,2\n2,0,0,0,0,1")).unwrap();
    let typed = "@RULE Bad\r\nWords.\r\n@TABLE \r\n n_states : 3\r\nNeighbourhood: vonneumann\r\nsymmetries: None # plain\r\n010002\r\n2, 0, 0, 0, 0,\t1\r\n";
    let pattern = soup(clean, Topology::Plane, 1);
    let other = Pattern { rule: carried_by_a_pattern(typed).unwrap(), ..pattern.clone() };
    assert!(after(&other, &Backend::Cpu, 9).cells == after(&pattern, &Backend::Cpu, 9).cells);
}

#[cfg(feature = "cli")]
#[test]
fn tables_are_found_in_order_and_saved_patterns_need_none() {
    use crate::support::program::{Folder, Png, refusal, succeeded};
    let folder = Folder::new();
    // Each table turns state 1 into a state of its own.
    let table =
        |state: u8| format!("{}1,0,0,0,0,{state}\n@COLORS\n0 1 2 3\n{state} 9 8 7\n", START.replace(":3", ":8"));
    let outcome = || {
        let mut command =
            folder.command_with("TERALIFE_RULES", "listed", "run here/in.rle --rules given -g 1 -o out.rle");
        succeeded(command.env("HOME", folder.path("home")).output().unwrap());
        Pattern::load(folder.path("out.rle"), Overrides::default()).unwrap().cells.to_cells()[0].1
    };
    let write = |name: &str, text: &str| {
        std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path(name), text).unwrap();
    };
    write("here/in.rle", "#C A cell.\nx = 1, y = 1, rule = Bad\nA!\n");
    write("given/other.rule", "");
    refusal(folder.command("run here/in.rle --rules given -g 1"), 1, "in.rle:2: rule \"Bad\"");
    refusal(folder.command("run here/in.rle --rules given -g 1"), 1, "no table of that name in here, given");
    refusal(folder.command("run here/in.rle --rules absent -g 1"), 2, "no such folder");
    let golly = cfg!(target_os = "linux").then_some("home/.golly/Rules");
    for (state, place) in (2..).zip(golly.into_iter().chain(["listed", "given", "here"])) {
        write(&format!("{place}/Bad.rule"), &table(state));
        assert_eq!(outcome(), state, "{place}");
    }
    write("here/in.rle", &format!("x = 1, y = 1, rule = Bad\nA!\n{}", table(7)));
    assert_eq!(outcome(), 7);

    folder.run("run out.rle -g 0 -o out.png --cell-size 1 --image-size 9x9");
    let picture = Png::load(&folder.path("out.png"));
    assert_eq!((picture.count([9, 8, 7]), picture.count([1, 2, 3])), (1, 80));

    // A table that calls itself Life must not reopen as Conway's.
    write("mine.rule", &table(2).replace("Bad", "Life"));
    folder.run("run o! --rule mine.rule -g 0 -o mine.mc");
    assert_eq!(folder.json("run mine.mc -g 1")["population"], 1);
    write("mine.rule", &table(9));
    refusal(folder.command("run o! --rule mine.rule -g 1"), 2, "mine.rule:6: there is no state 9");
}
