"""The example, on a real scheduler and workers that listen on loopback."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from distributed import Client
from PIL import Image

from teralife import Haul, World, search

EXAMPLE = Path(__file__).parents[1] / "examples/cluster.py"
ON_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", "--scheduler-file=where.json"]


@pytest.fixture
def start():
    processes = []

    def start(*arguments):
        processes.append(subprocess.Popen([sys.executable, *map(str, arguments)]))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def wait_for(is_met):
    deadline = time.monotonic() + 120
    while not is_met():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_worker_changes_no_result(start):
    start("-m", "dask", "scheduler", "--port=0", *ON_LOOPBACK)
    wait_for(Path("where.json").exists)
    workers = {
        name: start("-m", "dask", "worker", "--no-nanny", "--nthreads=1", f"--name={name}", *ON_LOOPBACK)
        for name in ["doomed", "second", "third"]
    }
    with Client(scheduler_file="where.json") as client:
        client.wait_for_workers(3, timeout=120)
        options = ["--soups=100001", "--batch=2500", "--seeds=3", "--side=64", "--generations=500"]
        example = start(EXAMPLE, client.scheduler.address, *options)

        def is_in_mid_run(dask_scheduler):
            doomed = dask_scheduler.workers[dask_scheduler.aliases["doomed"]]
            return bool(doomed.has_what) and any(task.prefix.name == "search" for task in doomed.processing)

        wait_for(lambda: client.run_on_scheduler(is_in_mid_run))
        # Frozen, it can be seen to hold both finished and unfinished work at the moment that it dies.
        workers["doomed"].send_signal(signal.SIGSTOP)
        assert client.run_on_scheduler(is_in_mid_run)
        workers["doomed"].kill()
        assert example.wait(timeout=300) == 0

    assert Haul.load("haul.json") == search(100_001, "k_demo")
    table = np.loadtxt("ash.csv", delimiter=",", skiprows=1)
    for row, (density, mean, error) in enumerate(table):
        ash = [World.random((64, 64), density, seed=3 * row + i).populations(500, 500)[-1] / 64**2 for i in range(3)]
        assert (mean, error) == pytest.approx((np.mean(ash), np.std(ash, ddof=1) / 3**0.5))
    assert len(table) == 17
    with Image.open("ash.png") as plot:
        assert plot.size == (960, 720)
