"""What worlds and soups leave."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal, TypedDict

from . import _native, _pickles
from ._choices import Backend, Count, Path


class _Counted(TypedDict):
    apgcode: str
    name: str | None
    kind: str
    period: int | None
    speed: str | None
    dx: int
    dy: int
    count: int


class Object(_Counted, total=False):
    """One kind of object, and how many there are."""

    samples: list[str]
    """In a haul: the ids of the first soups that make one."""


class Identity(TypedDict):
    """What a pattern becomes. The fields are those of `teralife identify --json`, and None where they do not apply."""

    summary: str
    kind: str
    rule: str
    limit: int
    period: int | None
    dx: int | None
    dy: int | None
    after: int | None
    population: int | None
    apgcode: str | None
    name: str | None
    heat: float | None
    bounding_box: dict[str, int] | None
    objects: list[Object] | None


class _Counts(Mapping[str, int]):
    _report: dict[str, Any]

    @property
    def rule(self) -> str:
        """The rule that the objects live under."""
        return str(self._report["rule"])

    @property
    def objects(self) -> list[Object]:
        """Each kind with its name, period and speed, the commonest first. It suits `pandas.DataFrame`."""
        return list(self._report["objects"])

    @cached_property
    def _counts(self) -> dict[str, int]:
        return {entry["apgcode"]: entry["count"] for entry in self.objects}

    def __getitem__(self, apgcode: str) -> int:
        return self._counts[apgcode]

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def _table(self, heading: str, most_rows: int = 20) -> str:
        rows = [f"{entry['count']:>12}  {entry['apgcode']:<24}  {entry['name'] or ''}" for entry in self.objects]
        rest = [f"and {len(rows) - most_rows} more kinds"] if len(rows) > most_rows else []
        return "\n".join(line.rstrip() for line in [heading, *rows[:most_rows], *rest])


class Census(_Counts):
    """What a world leaves: a mapping from apgcodes to counts, the commonest first."""

    def __init__(self, report: dict[str, Any]) -> None:
        """From what `teralife census --json` prints."""
        self._report = report
        self.summary: str = report["summary"]
        """How the world ends, in words."""
        self.settled: bool = report["settled"]
        """Whether only periodic things and escaping ships remain."""
        self.generation: int = report["generation"]
        """When it settled, or else was given up."""
        self.population: int | None = report["population"]
        """The cells when it settled."""
        self.other_cells: int = report["other_cells"]
        """The live cells that belong to no object."""

    def __reduce__(self) -> _pickles.Recipe:
        return _pickles.recipe("census", json.dumps(self._report))

    def __repr__(self) -> str:
        return self._table(self.summary)


class Haul(_Counts):
    """What some soups leave: a mapping from apgcodes to counts, the commonest first.

    Hauls of one root, rule and symmetry add with `+` and `sum`, to exactly what one search of all their soups gives.
    """

    def __init__(self, haul: _native.Haul) -> None:
        self._haul = haul

    @cached_property
    def _report(self) -> dict[str, Any]:  # type: ignore[override]
        return dict(json.loads(self.to_json()))

    @property
    def soups(self) -> int:
        """How many it is of."""
        return int(self._report["soups"])

    @property
    def root(self) -> str:
        """A soup's id is this, followed by its index."""
        return str(self._report["root"])

    @property
    def symmetry(self) -> str:
        """That of the soups."""
        return str(self._report["symmetry"])

    @property
    def ranges(self) -> list[range]:
        """The indices of its soups."""
        return [range(span["first"], span["first"] + span["soups"]) for span in self._report["ranges"]]

    @property
    def longest_lived(self) -> dict[str, int]:
        """The ids of the soups that took longest to settle, each with its generations."""
        return {life["soup"]: life["generations"] for life in self._report["longest_lived"]}

    def to_json(self) -> str:
        """What `teralife search --json` prints."""
        return self._haul.to_json()

    @classmethod
    def from_json(cls, text: str) -> Haul:
        """The reverse of `to_json`."""
        return cls(_native.Haul.from_json(text))

    def save(self, path: Path) -> None:
        """Writes JSON, or CSV if the name ends in `.csv`."""
        self._haul.save(path)

    @classmethod
    def load(cls, path: Path) -> Haul:
        """Reads the JSON that `save` or the command line has written."""
        return cls(_native.Haul.load(path))

    def __add__(self, other: Haul) -> Haul:
        if not isinstance(other, Haul):
            return NotImplemented
        return Haul(self._haul.merged(other._haul))

    def __radd__(self, other: Literal[0]) -> Haul:
        return self if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Haul) else super().__eq__(other)

    def __reduce__(self) -> _pickles.Recipe:
        return _pickles.recipe("haul", self.to_json())

    def __repr__(self) -> str:
        return self._table(f'{self.soups} soups of {self.rule} in {self.symmetry} from the root "{self.root}"')


def search(
    soups: Count,
    root: str | None = None,
    first: Count = 0,
    *,
    symmetry: str | None = None,
    rule: str | None = None,
    backend: Backend = "auto",
    adapter: str | None = None,
    resume: Haul | None = None,
) -> Haul:
    """Takes the census of Catagolue's soups `root` + `first`, `root` + `first + 1` and so on.

    By default the root is drawn, the symmetry is C1 and the rule is Life. If Ctrl+C stops it, the exception's `haul`
    has the soups so far. Given that as `resume`, a search takes its terms from it, and counts only the rest.
    """
    start = _native.Haul(rule, symmetry, root, None if resume is None else resume._haul)
    haul, stop = start.extended(first, soups, backend, adapter)
    if stop is not None:
        vars(stop)["haul"] = Haul(haul)
        raise stop
    return Haul(haul)
