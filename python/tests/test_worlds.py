"""Worlds, judged by known results and by the program."""

import copy
import doctest
import pickle
from pathlib import Path

import numpy as np
import pytest

import teralife
from teralife import World

FLIP = "@RULE Flip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n"


def test_the_examples_in_the_documentation_hold():
    page = Path(__file__).parents[2] / "docs/python.md"
    for results in [doctest.testmod(teralife), doctest.testfile(str(page), False, optionflags=doctest.ELLIPSIS)]:
        assert results.failed == 0 < results.attempted


def test_every_kind_of_source_gives_the_same_world():
    Path("r.rle").write_text("x = 3, y = 3\nb2o$2o$bo!")
    for source in ["r-pentomino", "b2o$2o$bo!", "x = 3, y = 3\nb2o$2o$bo!", "r.rle", Path("r.rle"), b".OO\nOO.\n.O."]:
        world = World(source)
        world.advance(1103)
        assert (world.population, world.shape, world.edges) == (116, None, "open")


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
@pytest.mark.parametrize("rule", ["Life", "B2/S34H", "345/2/4", "Bosco", "WireWorld", "LifeHistory", "Life:K150*,90"])
def test_a_soup_is_the_programs(program, rule, backend):
    world = World.random((90, 150), seed=7, rule=rule, backend=backend)
    world.advance(30)
    report = program(f"run --size 150x90 --seed 7 --rule {rule} -g 30 -o end.npy")
    assert np.array_equal(world, np.load("end.npy"))
    assert (world.population, world.rule, world.edges) == (report["population"], report["rule"], report["edges"])


def test_a_drawn_seed_gives_its_soup_again():
    world = World.random((20, 30), cells=100)
    assert world.population == 100
    assert np.array_equal(world, World.random((20, 30), cells=100, seed=world.seed))


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
def test_populations_are_those_of_single_steps(engine):
    world, stepped, expected = World("acorn", engine=engine), World("acorn"), []
    for _ in range(101):
        expected.append(stepped.population)
        stepped.advance()
    assert world.copy().populations(100).tolist() == expected
    assert world.populations(100, every=7).tolist() == expected[::7]
    assert (world.generation, world.engine) == (100, engine)


@pytest.mark.parametrize("count", [3 * 10**30, 3e30, "3e30"])
def test_counts_are_exact_at_any_size(count):
    world = World("gosper-glider-gun")
    assert world.populations(count, every=count).tolist() == [36, 5 * 10**29 + 36]
    assert world.generation == 3 * 10**30


def test_identify_and_census_say_what_the_program_says(program):
    assert World("pulsar").identify() == program("identify pulsar")
    world, report = World.soup("k_test1"), program("census --soup k_test1")
    census = world.census()
    assert (census.objects, census.summary, census.settled) == (report["objects"], report["summary"], True)
    assert dict(census) == {entry["apgcode"]: entry["count"] for entry in report["objects"]}
    assert pickle.loads(pickle.dumps(census)).objects == census.objects
    assert world.generation == 0


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
@pytest.mark.parametrize(
    "make",
    [
        lambda: World.random((50, 70), seed=3, rule="B03/S23", edges="dead", backend="gpu"),
        lambda: World("glider", rule="Life:T0,12"),
        lambda: World("acorn", engine="hashlife", memory=1e8),
        lambda: World([[1, 0, 2]], rule=Path("Flip.rule")),
    ],
)
def test_a_copy_goes_on_as_the_original_does(make, duplicate):
    Path("Flip.rule").write_text(FLIP)
    world = make()
    Path("Flip.rule").unlink()
    world.advance(11)
    twin = duplicate(world)
    world.advance(20)
    assert (twin.generation, twin.seed) == (11, world.seed)
    twin.advance(20)
    assert twin.to_rle() == world.to_rle()


def test_a_world_too_large_to_spell_out_pickles():
    world = World("gosper-glider-gun")
    world.advance(2**200)
    assert pickle.loads(pickle.dumps(world)).population == world.population


def stored(version):
    options = b"(dVengine\nVauto\nsVbackend\nVcpu\nsVmemory\nNs"
    file = b"#CXRLE Pos=-1,-1 Gen=4\nx = 3, y = 3, rule = B36/S23:T8,6\nbo$2bo$3o!"
    return b"cteralife._pickles\nrestore\n(I%d\nVworld\nC%c%sI7\n%stR." % (version, len(file), file, options)


def test_a_pickle_of_version_1_opens_and_a_later_one_is_refused():
    world = pickle.loads(stored(1))
    assert (world.rule, world.generation, world.seed) == ("B36/S23:T8,6", 4, 7)
    assert world.bounding_box == (-1, -1, 3, 3)
    with pytest.raises(ValueError, match="version 2"):
        pickle.loads(stored(2))


def test_saving_warns_of_what_a_format_loses():
    world = World("glider")
    with pytest.warns(RuntimeWarning, match="reopens as a torus") as warnings:
        world.save("glider.npy", (-1, -1, 6, 5))
    assert warnings[0].filename == __file__
    assert np.load("glider.npy").shape == (5, 6)
    for name in ["glider.rle", "glider.mc.gz", "glider.png"]:
        world.save(name)
        assert World(name).population > 0


def test_tables_are_found_in_an_added_folder(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/Flop.rule").write_text(FLIP.replace("Flip", "Flop"))
    teralife.add_rule_folder(tmp_path / "rules")
    world = World([[0, 1, 0]], rule="Flop", edges="dead")
    world.advance()
    assert world.to_numpy().tolist() == [[0, 2, 0]]


def test_the_lists_name_what_can_be_used():
    assert all(World(name).population for name in teralife.patterns())
    adapter = teralife.adapters()[0]
    assert World("glider", adapter=adapter).adapter == adapter


def far_gun():
    world = World("gosper-glider-gun")
    world.advance(1e30)
    return world


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda: World([1, 0]), ValueError, "2 dimensions, and this has 1"),
        (lambda: World(np.zeros((4, 4, 3))), ValueError, "this has 3"),
        (lambda: World(np.zeros((0, 4))), ValueError, "4x0"),
        (lambda: World([[0, 1], [2, 0]]), ValueError, r"\[1, 0\] is not a state"),
        (lambda: World(np.array([[0, 0, 0.5], [0, 0, 0]]).T), ValueError, r"\[2, 0\]"),
        (lambda: World([[np.nan]]), ValueError, "not a state"),
        (lambda: World(np.array([[-1]], "i1"), rule="/2/256"), ValueError, "not a state"),
        (lambda: World([[257]]), ValueError, "not a state"),
        (lambda: World([["O"]]), ValueError, "type is <U1"),
        (lambda: World(None), ValueError, r"type is \|O"),
        (lambda: World(World("glider")), TypeError, "copy"),
        (lambda: World("glidr"), ValueError, "not a file"),
        (lambda: World("missing.rle"), FileNotFoundError, "missing.rle"),
        (lambda: World("glider", rule="B9/S"), ValueError, "B9"),
        (lambda: World("glider", edges="torus"), ValueError, "edges: expected wrap or dead or open"),
        (lambda: World("glider", edges="wrap"), ValueError, "need a size; give shape="),
        (lambda: World("glider", shape=(2, 2)), ValueError, "would fit"),
        (lambda: World("glider", shape=100), ValueError, "rows and the columns"),
        (lambda: World("glider", engin="tiles"), TypeError, "engin"),
        (lambda: World("glider", adapter="no such card"), RuntimeError, "no such card"),
        (lambda: World([[1]], engine="hashlife"), ValueError, 'give edges="open"'),
        (lambda: World.random((10**9, 10**9)), MemoryError, "too large"),
        (lambda: World.random((9, 9), 35), ValueError, "from 0 to 1"),
        (lambda: World.random((9, 9), seed=-1), ValueError, "-1"),
        (lambda: World("glider").advance(-1), ValueError, "whole number"),
        (lambda: World("glider").advance(2.5), ValueError, "whole number"),
        (lambda: World("glider").advance(2.0**70), ValueError, "not exact"),
        (lambda: World("glider").advance(2**1001), ValueError, "limit"),
        (lambda: World("glider").advance(None), TypeError, "NoneType"),
        (lambda: World("glider").populations(9, 0), ValueError, "from 1 up"),
        (lambda: World("glider").populations(1e15), MemoryError, "too large"),
        (lambda: World("glider").to_numpy((0, 0, 0, 5)), ValueError, "region"),
        (lambda: World("glider").to_numpy((0, 0, 10**7, 10**7)), MemoryError, "too large"),
        (lambda: World("glider").save("glider.txt"), ValueError, "cannot tell the format"),
        (lambda: World("glider").save("glider.rle", (0, 0, 3, 3)), ValueError, "region"),
        (lambda: World("glider").save("no/glider.rle"), OSError, "no/glider.rle"),
        (lambda: World("bosco").census(), ValueError, "range 1"),
        (lambda: far_gun().to_numpy(), ValueError, "name a region"),
    ],
)
def test_a_mistake_raises_an_ordinary_exception_that_names_it(mistake, error, cause):
    with pytest.raises(error, match=cause):
        mistake()
