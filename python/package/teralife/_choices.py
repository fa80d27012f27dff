"""The options that every way to make a world takes."""

import os
from dataclasses import dataclass
from typing import Literal, SupportsIndex, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = SupportsIndex | float | str
"""A whole number of any size: `1000`, `1e30` or `"2^100"`."""
Edges: TypeAlias = Literal["wrap", "dead", "open"]
Engine: TypeAlias = Literal["auto", "tiles", "hashlife"]
Backend: TypeAlias = Literal["auto", "gpu", "cpu"]


class Options(TypedDict, total=False):
    """How a world runs. Every choice gives the same cells."""

    engine: Engine
    """How the open plane runs; by default, whichever way is faster."""
    backend: Backend
    """Where tiles run; by default, wherever is faster."""
    adapter: str | None
    """Uses the GPU whose name contains this."""
    memory: Count | None
    """The most bytes that HashLife takes; by default, half of what is free."""


@dataclass(frozen=True)
class Choices:
    rule: Path | None = None
    edges: Edges | None = None
    shape: tuple[int, int] | None = None
    engine: Engine = "auto"
    backend: Backend = "auto"
    adapter: str | None = None
    memory: Count | None = None
