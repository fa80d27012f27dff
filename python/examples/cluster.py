"""Spreads a soup search and a density sweep over a Dask cluster, and plots the density of the ash.

    python cluster.py                        # on this machine
    python cluster.py tcp://scheduler:8786   # on a cluster whose workers have teralife

Each task's result follows from its arguments alone. So when a worker is lost, Dask runs its tasks again elsewhere, and
the results are still exactly those of one machine.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from distributed import Client, as_completed
from matplotlib.figure import Figure
from numpy.typing import NDArray

import teralife

DENSITIES = [percent / 100 for percent in range(5, 90, 5)]


def search(client: Client, soups: int, root: str, batch: int) -> teralife.Haul:
    tasks = [client.submit(teralife.search, min(batch, soups - first), root, first) for first in range(0, soups, batch)]
    haul = teralife.search(0, root)
    for _, part in as_completed(tasks, with_results=True):
        haul += part
    return haul


def ash_density(density: float, seed: int, side: int, generations: int) -> float:
    world = teralife.World.random((side, side), density, seed=seed)
    world.advance(generations)
    return world.population / side**2


def sweep(client: Client, seeds: int, side: int, generations: int) -> NDArray[np.float64]:
    """A row for each density, and a column for each seed."""
    tasks = [
        [client.submit(ash_density, density, row * seeds + column, side, generations) for column in range(seeds)]
        for row, density in enumerate(DENSITIES)
    ]
    return np.array(client.gather(tasks))


def report(ash: NDArray[np.float64], title: str, folder: Path) -> None:
    means, errors = ash.mean(axis=1), ash.std(axis=1, ddof=1) / np.sqrt(ash.shape[1])
    with open(folder / "ash.csv", "w", newline="") as file:
        csv.writer(file).writerows([("density", "ash", "standard_error"), *zip(DENSITIES, means, errors, strict=True)])
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    axes.errorbar(DENSITIES, means, errors, fmt=".-", linewidth=1, capsize=3)
    axes.set(xlabel="starting density", ylabel="density of the ash, with its standard error", title=title)
    figure.savefig(folder / "ash.png", dpi=150)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scheduler", nargs="?", help="its address")
    parser.add_argument("--soups", type=int, default=1_000_000)
    parser.add_argument("--batch", type=int, default=100_000, help="the soups in a task")
    parser.add_argument("--root", default="k_demo")
    parser.add_argument("--seeds", type=int, default=8, help="the runs at each density")
    parser.add_argument("--side", type=int, default=512)
    parser.add_argument("--generations", type=int, default=20_000)
    parser.add_argument("--folder", type=Path, default=Path(), help="where haul.json, ash.csv and ash.png go")
    args = parser.parse_args()
    if args.seeds < 2 or args.batch < 1:
        parser.error("error bars need two seeds, and a batch needs a soup")
    args.folder.mkdir(parents=True, exist_ok=True)

    # One task uses all of a machine's cores, so a machine needs only one worker with one thread.
    local = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with Client(args.scheduler) if args.scheduler else Client(**local) as client:
        haul = search(client, args.soups, args.root, args.batch)
        haul.save(args.folder / "haul.json")
        print(haul)
        ash = sweep(client, args.seeds, args.side, args.generations)
    report(ash, f"Life on a {args.side} x {args.side} torus after {args.generations:,} generations", args.folder)


if __name__ == "__main__":
    main()
