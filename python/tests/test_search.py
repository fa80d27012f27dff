import json
import pickle

import pytest

from teralife import Haul, World, search


def test_a_search_is_the_programs(program):
    haul = search(soups=300, root="k_demo", first=5, symmetry="D2_+1", rule="B3/S238")
    report = program("search --soups 300 --root k_demo --first 5 --symmetry D2_+1 --rule B3/S238 -o haul.json")
    assert json.loads(haul.to_json()) == report
    assert haul == Haul.load("haul.json") == pickle.loads(pickle.dumps(haul))
    assert (haul.soups, haul.ranges, haul.root, haul.symmetry) == (300, [range(5, 305)], "k_demo", "D2_+1")


def test_parts_add_up_to_the_whole_in_any_order():
    parts = [search(200, "k_demo", first) for first in (400, 0, 200)]
    assert parts[0] + parts[1] + parts[2] == sum(parts) == search(600, "k_demo", backend="gpu")
    assert search(600, resume=parts[0]) == sum(parts) != parts[0]


def test_a_sample_makes_its_object():
    haul = search(200, "k_demo")
    rarest, (soup, generations) = haul.objects[-1], next(iter(haul.longest_lived.items()))
    assert rarest["apgcode"] in World.soup(rarest["samples"][0]).census()
    assert World.soup(soup).census().generation == generations


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: search(9, "a") + search(9, "a", 8), "would count twice"),
        (lambda: search(9, "a") + search(9, "b", 9), "cannot be merged"),
        (lambda: search(9, "b", resume=search(1, "a")), "cannot be merged"),
        (lambda: search(9, rule="B2/S"), "explosive"),
        (lambda: search(9, symmetry="C3"), "not a symmetry"),
        (lambda: search(9, first=2**64 - 1), "would pass"),
        (lambda: Haul.from_json("{}"), "not a whole search result"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
