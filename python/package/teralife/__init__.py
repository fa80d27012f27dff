"""Conway's Game of Life and its relatives, on the GPU or the CPU.

>>> world = World("r-pentomino")
>>> world.advance(1103)
>>> world.population
116
>>> world.census()["xs4_33"]
8
"""

import atexit
import os
import sys

from . import _native
from ._choices import Options, Path
from ._counts import Census, Haul, Identity, Object, search
from ._world import World

__all__ = [
    "Census",
    "Haul",
    "Identity",
    "Object",
    "Options",
    "World",
    "adapters",
    "add_rule_folder",
    "patterns",
    "search",
]
__version__ = _native.VERSION


def patterns() -> dict[str, str]:
    """The names of the built-in patterns, each with what it does."""
    return dict(_native.patterns())


def adapters() -> list[str]:
    """The names of the GPUs, fastest first."""
    return _native.adapters()


def add_rule_folder(folder: Path) -> None:
    """From now on, rule tables are also looked for in `folder`."""
    if not os.path.isdir(folder):
        raise NotADirectoryError(f"there is no folder {os.fspath(folder)}")
    _native.add_rule_folder(folder)


atexit.register(_native.wait_for_threads)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_native.note_fork)
