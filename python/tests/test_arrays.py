"""Arrays in memory and in files, judged by NumPy and Pillow."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from teralife import World

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def soup(rows, columns, states=2, seed=0):
    return np.random.default_rng(seed).integers(states, size=(rows, columns), dtype=np.uint8)


def step(cells, mode):
    padded = np.pad(cells, 1, mode)
    sums = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).sum(axis=(2, 3))
    return ((sums == 3) | (sums == 4) & (cells == 1)).astype(np.uint8)


@pytest.mark.parametrize("backend", ["auto", "cpu", "gpu"])
@pytest.mark.parametrize(("edges", "mode"), [(None, "wrap"), ("wrap", "wrap"), ("dead", "constant")])
@pytest.mark.parametrize("shape", [(3, 5), (131, 229)])
def test_a_grid_runs_as_numpy_runs_it(shape, edges, mode, backend):
    cells = soup(*shape)
    world = World(cells, rule="B3/S23", edges=edges, backend=backend)
    world.advance(21)
    for _ in range(21):
        cells = step(cells, mode)
    assert np.array_equal(world.to_numpy(), cells)
    assert (world.generation, world.population, world.shape) == (21, cells.sum(), shape)
    assert world.backend == ("gpu" if backend == "gpu" else "cpu")


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "<u2", ">i2", "i4", ">u4", "i8", ">u8", "f4", ">f4", "f8", ">f8"])
@pytest.mark.parametrize("view", [np.asarray, np.transpose, np.flipud, lambda cells: cells[::2, 1::3]])
def test_any_type_and_layout_reads_alike_from_memory_and_from_a_file(dtype, view):
    cells = view(soup(260, 350, 2 if dtype == "?" else 100).astype(dtype))
    np.save("cells.npy", cells)
    for source in [cells, "cells.npy"]:
        assert np.array_equal(World(source, rule="/2/100").to_numpy(), cells)


def test_a_saved_array_has_the_bytes_that_numpy_writes(program):
    cells = soup(37, 1001)
    cells[0], cells[:, -1] = 0, 0
    np.save("in.npy", cells)
    report = program("run in.npy -g 0 -o out.npy")
    assert Path("out.npy").read_bytes() == Path("in.npy").read_bytes()
    assert (report["size"], report["density"]) == ({"width": 1001, "height": 37}, cells.mean())


def test_a_world_shares_no_memory_with_its_arrays():
    cells = soup(9, 9)
    world, kept = World(cells), cells.copy()
    cells[:] = 0
    world.to_numpy()[:] = 0
    assert np.array_equal(np.asarray(world, float), kept)


def test_the_open_plane_gives_its_bounding_box_or_any_region():
    world = World(GLIDER, edges="open")
    world.advance(4 * 10**30)
    assert world.bounding_box == (10**30, 10**30, 3, 3)
    assert world.to_numpy().tolist() == GLIDER
    assert np.array_equal(world.to_numpy((10**30 - 1, 10**30 - 1, 5, 5)), np.pad(GLIDER, 1))
    assert world.to_numpy((0, 0, 2, 1)).tolist() == [[0, 0]]


def test_an_array_is_centred_in_a_larger_shape():
    assert np.array_equal(World(GLIDER, shape=(5, 7)), np.pad(GLIDER, [(1, 1), (2, 2)]))


def test_pbm_is_what_pillow_reads_and_writes():
    cells = soup(21, 77)
    World(cells).save("own.pbm")
    assert np.array_equal(~np.array(Image.open("own.pbm")), cells)
    Image.fromarray(cells == 0).save("other.pbm")
    assert np.array_equal(World("other.pbm", edges="wrap"), cells)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "LA", "I;16"])
@pytest.mark.parametrize("ink", [0, 255])
def test_a_picture_reads_alike_on_either_background(mode, ink):
    cells = soup(40, 53, 3) == 0
    Image.fromarray(np.where(cells, ink, 255 - ink).astype(np.uint8)).convert(mode).save("cells.png")
    assert np.array_equal(World("cells.png", edges="dead"), cells)


@pytest.mark.parametrize("colours", ["viridis", "gray", "binary", "hot"])
def test_a_picture_from_matplotlib_reads_back(colours):
    from matplotlib.image import imsave

    cells = soup(40, 53, 3) == 0
    imsave("cells.png", cells, cmap=colours)
    assert np.array_equal(World("cells.png", edges="wrap"), cells)


def test_a_notebook_shows_the_cells():
    from IPython.core.formatters import DisplayFormatter

    cells = soup(64, 128, 3) == 0
    shown, _ = DisplayFormatter().format(World(cells))
    assert shown["text/plain"] == f"<World B3/S23:T128,64, generation 0, population {cells.sum()}>"
    pixels = np.array(Image.open(io.BytesIO(shown["image/png"])).convert("L"))
    assert np.array_equal(pixels > 100, np.kron(cells, np.ones((4, 4), bool)))


@pytest.mark.parametrize(("name", "generations"), [("diehard", 200), ("gosper-glider-gun", 2**200), ("snowflake", 400)])
def test_any_world_fits_a_notebook(name, generations):
    world = World(name)
    world.advance(generations)
    picture = Image.open(io.BytesIO(world._repr_png_()))
    assert max(picture.size) <= 512
    assert (len(picture.getcolors()) > 1) == (world.population > 0)
