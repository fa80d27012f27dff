"""A world that evolves."""

from __future__ import annotations

import json
import operator
import os
from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np

from . import _pickles
from ._choices import Choices, Count, Edges, Options, Path
from ._counts import Census, Identity
from ._native import Simulation

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray
    from typing_extensions import Unpack

Region: TypeAlias = tuple[int, int, int, int]
"""The top-left cell's x and y, and the cells across and down."""


class World:
    """A world of cells under a rule. Threads may share one."""

    def __init__(
        self,
        cells: ArrayLike | Path | bytes,
        rule: Path | None = None,
        edges: Edges | None = None,
        *,
        shape: tuple[int, int] | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Starts from a 2-D array of states, a path, a built-in name, an apgcode, or a file's text or bytes.

        `rule` replaces the pattern's own, which is Life by default. An array is a torus of its own shape, and any other
        pattern runs on the grid that it names or on the open plane. `edges` and `shape` (rows, columns) change that.
        """
        self._choices = Choices(rule, edges, _shape(shape), **options)
        if isinstance(cells, World):
            raise TypeError("to start from another world, use its copy() or to_numpy()")
        if isinstance(cells, str | os.PathLike):
            self._simulation = Simulation.find(cells, self._choices)
        elif isinstance(cells, bytes):
            self._simulation = Simulation.read(cells, None, self._choices)
        else:
            array = np.asarray(cells)
            is_by_column = array.flags.fnc
            numbers = array.ravel("F" if is_by_column else "C")
            # The library refuses an array of objects, whose bytes NumPy will not show.
            raw = np.empty(0, np.uint8) if array.dtype.hasobject else numbers.view(np.uint8)
            self._simulation = Simulation.read_array(raw, (array.dtype.str, array.shape, is_by_column), self._choices)

    @classmethod
    def random(
        cls,
        shape: tuple[int, int],
        density: float | None = None,
        *,
        cells: Count | None = None,
        seed: int | None = None,
        rule: Path | None = None,
        edges: Edges | None = None,
        **options: Unpack[Options],
    ) -> World:
        """A soup of `shape` (rows, columns), at a `density` or with exactly so many `cells`, on a torus by default.

        One `seed` gives one soup on every system, and the same as on the command line.
        """
        if density is not None and cells is not None:
            raise ValueError("give a density or a number of cells, not both")
        choices = Choices(rule, edges, _shape(shape), **options)
        return cls._around(Simulation.random(density, cells, seed, choices), choices)

    @classmethod
    def soup(cls, id: str, symmetry: str = "C1", *, rule: Path | None = None, **options: Unpack[Options]) -> World:
        """Catagolue's soup with that `id`, such as a search gives for its samples."""
        choices = Choices(rule, **options)
        return cls._around(Simulation.soup(id, symmetry, choices), choices)

    @classmethod
    def _around(cls, simulation: Simulation, choices: Choices) -> World:
        world = cls.__new__(cls)
        world._simulation, world._choices = simulation, choices
        return world

    def copy(self) -> World:
        """Another world in the same state."""
        return self._around(self._simulation.copy(), self._choices)

    def advance(self, generations: Count = 1) -> None:
        """Runs exactly so many generations. After Ctrl+C or a `MemoryError`, the world is whole at `generation`."""
        self._simulation.advance(generations)

    def populations(self, generations: Count, every: Count = 1) -> NDArray[np.int64]:
        """Runs so many generations, and gives the population at the start and after `every` so many.

        If one is too large for 64 bits, the array holds Python's integers.
        """
        series = self._simulation.populations(generations, every)
        return np.array(series, np.int64 if max(series) < 2**63 else object)

    @property
    def generation(self) -> int:
        """The present generation."""
        return self._simulation.generation()

    @property
    def population(self) -> int:
        """The cells in any state but 0 or, under History and Super, the live ones."""
        return self._simulation.population()

    @property
    def bounding_box(self) -> Region | None:
        """The x, y, width and height of the cells in any state but 0. A grid is centred on the origin."""
        box = self._simulation.bounding_box()
        return None if box is None else cast(Region, tuple(box))

    @property
    def rule(self) -> str:
        """The rule, with any grid's suffix, as Golly writes it."""
        return self._simulation.rule()[0]

    @property
    def edges(self) -> str:
        """One of open, wrap, dead, shifted, klein, cross-surface and sphere."""
        return self._simulation.rule()[1]

    @property
    def shape(self) -> tuple[int, int] | None:
        """The grid's rows and columns, unless the world has no end."""
        return self._simulation.shape()

    @property
    def seed(self) -> int | None:
        """The seed that `random` was given or has drawn."""
        return self._simulation.seed

    @property
    def engine(self) -> str:
        """The engine that holds the world now: tiles or hashlife."""
        return self._simulation.place()[0]

    @property
    def backend(self) -> str:
        """Where the world is now: cpu or gpu."""
        return "cpu" if self.adapter is None else "gpu"

    @property
    def adapter(self) -> str | None:
        """The name of the GPU that holds the world now."""
        return self._simulation.place()[1]

    def to_numpy(self, region: Region | None = None) -> NDArray[np.uint8]:
        """A copy of the states, as `[row, column]`: of the `region`, or the whole grid, or else the bounding box."""
        return self._simulation.to_array(_region(region))

    def to_rle(self) -> str:
        """The world as RLE, which holds all that it needs to go on."""
        return self._simulation.to_file(False).decode()

    def save(self, path: Path, region: Region | None = None, *, theme: str = "aurora") -> None:
        """Writes `.rle`, `.mc`, `.cells`, `.lif`, `.npy` or `.pbm`, each with optional `.gz`, or a `.png` picture.

        `region` is for arrays and pictures. A picture needs a graphics driver, and a software one will do.
        """
        if os.fspath(path).lower().endswith(".png"):
            self._simulation.save_picture(path, _region(region), theme)
        else:
            self._simulation.save(path, _region(region))

    def identify(self, limit: Count | None = None) -> Identity:
        """Tells what the pattern becomes, within `limit` generations. A copy runs, and the world stays as it is."""
        return cast(Identity, json.loads(self._simulation.identify(limit)))

    def census(self, limit: Count | None = None) -> Census:
        """Runs a copy until it has settled, for about `limit` generations at most (a million), and counts its objects."""
        return Census(json.loads(self._simulation.census(limit)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[np.generic]:
        if copy is False:
            raise ValueError("a world's cells are stored as bits, so an array of them is always a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __copy__(self) -> World:
        return self.copy()

    def __deepcopy__(self, memo: object) -> World:
        return self.copy()

    def __reduce__(self) -> _pickles.Recipe:
        choices = self._choices
        # It must open on a machine that has no such GPU.
        backend = "cpu" if choices.backend.lower() == "cpu" else "auto"
        options = {"engine": choices.engine, "backend": backend, "memory": choices.memory}
        return _pickles.recipe("world", self._simulation.to_file(True), self.seed, options)

    def __repr__(self) -> str:
        return f"<World {self.rule}, generation {self.generation}, population {self.population}>"

    def _repr_png_(self) -> bytes:
        return self._simulation.sketch()


def _shape(shape: tuple[int, int] | None) -> tuple[int, int] | None:
    if shape is None:
        return None
    if np.shape(shape) != (2,) or min(map(operator.index, shape)) < 1:
        raise ValueError(f"a shape is the rows and the columns, each from 1 up, not {shape!r}")
    return shape[0], shape[1]


def _region(region: Region | None) -> str | None:
    return None if region is None else ",".join(str(operator.index(number)) for number in region)
