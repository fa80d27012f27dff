"""Times the package beside the `teralife` program, and beside SciPy and python-lifelib where those are installed.

python bench.py [PROGRAM]
"""

import importlib.util
import json
import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from teralife import World

SIDE = 4096
GENERATIONS = 8192


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median(work: Callable[[], object]) -> float:
    return statistics.median(seconds(work) for _ in range(9))


def soup(side: int, seed: int = 1) -> NDArray[np.uint8]:
    return World.random((side, side), 0.5, seed=seed).to_numpy()


def beside_program(program: str) -> None:
    """They take turns, because a machine's speed drifts."""
    command = [program, "run", f"--size={SIDE}", "--random=0.5", "--seed=1", f"-g{GENERATIONS}", "--json"]
    ratios = []
    for _ in range(15):
        world = World.random((SIDE, SIDE), 0.5, seed=1)
        own, report = seconds(partial(world.advance, GENERATIONS)), json.loads(subprocess.check_output(command))
        assert world.population == report["population"]
        ratios.append(report["seconds"] / own)
    print(f"{SIDE}² soup: {statistics.median(ratios):.3f} times the program's rate")


def arrays() -> None:
    cells = soup(SIDE)
    for name in ["uint8", "bool", "int64", "float64"]:
        print(f"{SIDE}² of {name} in: {median(partial(World, cells.astype(name))) * 1e3:.1f} ms")
    print(f"{SIDE}² transposed in: {median(partial(World, cells.T)) * 1e3:.1f} ms")
    world = World(cells)
    print(f"{SIDE}² out: {median(world.to_numpy) * 1e3:.1f} ms")
    print(f"{SIDE}² pickled and back: {median(lambda: pickle.loads(pickle.dumps(world))) * 1e3:.0f} ms")
    print(f"{SIDE}² as a notebook's picture: {median(world._repr_png_) * 1e3:.0f} ms")


def single_steps(step: Callable[[NDArray[np.uint8]], Callable[[], object]]) -> float:
    """The seconds for a generation of a 64 x 64 soup, over its first 100, while it is all still alive."""
    steps = [step(soup(64, seed)) for seed in range(21)]
    return statistics.median(sum(seconds(step) for _ in range(100)) / 100 for step in steps)


def convolution(cells: NDArray[np.uint8]) -> Callable[[], None]:
    from scipy import ndimage

    weights = np.array([[2, 2, 2], [2, 1, 2], [2, 2, 2]], np.uint8)

    def step() -> None:
        sums = ndimage.convolve(cells, weights, mode="wrap")
        cells[:] = (sums >= 5) & (sums <= 7)

    return step


def beside_scipy() -> None:
    print(f"SciPy, a generation of 64²: {single_steps(convolution) * 1e6:.1f} µs")
    cells, generations = soup(SIDE), 32
    world, step = World(cells), convolution(cells)
    own, other = seconds(lambda: world.advance(generations)), sum(seconds(step) for _ in range(generations))
    assert np.array_equal(world, cells)
    print(f"{SIDE}² torus, {generations} generations: {own:.4f} s, SciPy {other:.2f} s, {other / own:.0f} times")


def beside_lifelib() -> None:
    import lifelib

    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1, memory=4000)
    for name, text, generations in [
        ("1024² soup on the plane", World(soup(1024), edges="open").to_rle(), 2048),
        ("acorn", World("acorn").to_rle(), 5206),
        ("Gosper's gun", World("gosper-glider-gun").to_rle(), 10**8),
    ]:
        world, pattern = World(text), tree.pattern(text.split("rule = B3/S23")[1])
        started = time.perf_counter()
        population = pattern[generations].population
        other, own = time.perf_counter() - started, seconds(partial(world.advance, generations))
        assert population == world.population
        print(f"{name}, {generations} generations: {own:.4f} s, lifelib {other:.4f} s, {other / own:.1f} times")


if __name__ == "__main__":
    beside_program(sys.argv[1] if len(sys.argv) > 1 else "teralife")
    arrays()
    print(f"advance(1) on 64²: {single_steps(lambda cells: partial(World(cells).advance, 1)) * 1e6:.1f} µs")
    for module, compare in [("scipy", beside_scipy), ("lifelib", beside_lifelib)]:
        if importlib.util.find_spec(module):
            compare()
