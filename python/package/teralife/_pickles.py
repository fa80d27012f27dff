"""The stored form of the package's objects. Pickles name this module and `restore`, so both must stay."""

import json
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import teralife

from . import _native
from ._choices import Choices

VERSION = 1

Kind: TypeAlias = Literal["world", "census", "haul"]
Recipe: TypeAlias = tuple[Callable[..., object], tuple[object, ...]]


def recipe(kind: Kind, *parts: object) -> Recipe:
    return restore, (VERSION, kind, *parts)


def restore(version: int, kind: Kind, *parts: Any) -> object:
    if version != VERSION:
        raise ValueError(f"this pickle has version {version}, and this teralife reads version {VERSION}")
    match kind:
        case "world":
            file, seed, options = parts
            choices = Choices(**options)
            return teralife.World._around(_native.Simulation.read(file, seed, choices), choices)
        case "census":
            return teralife.Census(json.loads(parts[0]))
        case "haul":
            return teralife.Haul.from_json(parts[0])
