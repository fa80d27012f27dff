"""Threads, signals, forks and exits. Each test has a process of its own, so that a hang cannot stop the rest."""

import subprocess
import sys
from textwrap import dedent

import pytest

PRELUDE = """
import multiprocessing, signal, threading, time
import numpy as np
from teralife import World, search

def interrupted(work):
    # Only a thread that gets the GIL can send this.
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    try:
        work()
    except KeyboardInterrupt as stop:
        return stop
    raise AssertionError("it ended by itself")

def restless():
    return World.random((600, 600), seed=1, rule="B34/S34")
"""


def run(code):
    command = [sys.executable, "-c", PRELUDE + dedent(code)]
    ended = subprocess.run(command, check=False, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 0, ended.stderr


@pytest.mark.parametrize("call", ["advance(1e15)", "populations(1e15, 1e12)"])
def test_ctrl_c_leaves_a_world_at_an_exact_generation(call):
    run(f"""
        world, again = restless(), restless()
        interrupted(lambda: world.{call})
        again.advance(world.generation)
        assert world.generation > 0 and np.array_equal(world, again)
    """)


@pytest.mark.parametrize("call", ["census(1e15)", "identify(1e15)"])
def test_ctrl_c_stops_a_study(call):
    run(f"interrupted(lambda: restless().{call})")


def test_ctrl_c_keeps_what_a_search_has_counted():
    run("""
        haul = interrupted(lambda: search(1e15, "k_demo")).haul
        end = haul.ranges[-1].stop
        assert search(end, resume=haul) == search(end, "k_demo")
    """)


def test_threads_share_a_world_and_lose_no_generation():
    run("""
        world, again = restless(), restless()
        threads = [threading.Thread(target=lambda: [world.advance(7) for _ in range(50)]) for _ in range(4)]
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
        again.advance(1400)
        assert world.generation == 1400 and np.array_equal(world, again)
    """)


def test_a_signal_handler_may_look_at_the_world():
    run("""
        world, seen = restless(), []
        def look(*_):
            seen.append(world.population)
            raise KeyboardInterrupt
        signal.signal(signal.SIGINT, look)
        interrupted(lambda: world.advance(1e15))
        assert seen == [world.population]
    """)


def test_a_forked_worker_can_go_on_where_its_parent_has_worked():
    run("""
        def work(_):
            twin = World.random((2000, 2000), seed=2)
            for each in (world, twin):
                each.advance(100)
            return world.population, twin.population, dict(World("acorn").census()), search(50, "k_demo")
        world = World.random((2000, 2000), seed=1)
        world.advance(100)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.map(work, [0]) == [work(0)]
            try:
                pool.apply(World, ["glider"], {"backend": "gpu"})
                raise AssertionError("it used a GPU")
            except RuntimeError as error:
                assert "spawn" in str(error)
    """)


def test_python_exits_cleanly_beside_a_running_thread():
    run("""
        threading.Thread(target=restless().advance, args=[1e15], daemon=True).start()
        threading.Thread(target=restless().census, args=[1e15], daemon=True).start()
        threading.Thread(target=search, args=[1e15], daemon=True).start()
        on_gpu = World.random((600, 600), rule="B34/S34", backend="gpu")
        threading.Thread(target=on_gpu.advance, args=[1e15], daemon=True).start()
        time.sleep(0.5)
    """)
