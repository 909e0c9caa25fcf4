"""Sweeps that are stopped, killed, starved or run side by side, in a path that make dislikes."""

import os
import resource
import signal
import time
from functools import partial
from pathlib import Path

import pytest

from cryptodse.sim.system import BuildSystem
from tb.designs import point
from tb.runs import full
from tests.processes import copy_builds, points_in, start, tools_in, wait_until

CONFIG = """\
workload: {algorithm: sha-256, bytes: [8, 100, 4 KiB]}
designs: [{coupling: software, firmware: [portable, tuned]}]
synthesis: {target: none}
"""
ENDLESS = ["--set=workload.bytes=8,16 MiB", "--set=firmware=tuned", "--jobs=2", "--exact"]
# A background job inherits an ignored SIGINT. Bound now, as the `cli` fixture replaces `signal`.
HEAR_CTRL_C = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def home(cli, cache, tmp_path):
    """`c.yaml`, its results in `good`, and a cache that has its model but no simulation."""
    Path("c.yaml").write_text(CONFIG)
    assert cli("sweep", "c.yaml", "--out", "good").status == 0
    model = BuildSystem(point("sha-256", "software").design.hardware)
    return copy_builds(cache, [model], tmp_path / "my caché 缓存")


@pytest.mark.parametrize("request_", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_sweep_reports_what_had_ended_and_leaves_no_tool(home, request_):
    before = Path("good/results.json").read_bytes()
    sweep = start("sweep", "c.yaml", *ENDLESS, "--out=good", cache=home, preexec_fn=HEAR_CTRL_C)
    assert any("simulate" in line for line in sweep.stderr)
    wait_until(lambda: tools_in(home))
    sweep.send_signal(request_)
    try:
        out, err = sweep.communicate(timeout=120)
    finally:
        sweep.kill()
    assert (sweep.returncode, "Traceback" in err) == (130, False)
    wait_until(lambda: not tools_in(home))
    assert "The sweep was stopped" in out
    ended = points_in("good")[1]
    assert points_in("good/stopped") == [ended | {"command": ended["command"] + " --exact"}]
    assert Path("good/results.json").read_bytes() == before


def test_a_killed_sweep_leaves_no_tool(home):
    with start("sweep", "c.yaml", *ENDLESS, cache=home) as sweep:
        assert any("simulate" in line for line in sweep.stderr)
        wait_until(lambda: tools_in(home))
        sweep.kill()
    wait_until(lambda: not tools_in(home))


@pytest.mark.parametrize("moments", [3, full(40)])
def test_kills_at_any_moment_change_no_result(home, moments):
    for moment in range(moments):
        with start("sweep", "c.yaml", "--out=again", cache=home) as sweep:
            sweep.stderr.readline()
            time.sleep(2.5 * (moment + 1) / moments)
            sweep.kill()
    assert start("sweep", "c.yaml", "--out=again", cache=home).wait() == 0
    assert points_in("again") == points_in("good")


def test_two_sweeps_share_a_cache(home):
    both = [start("sweep", "c.yaml", "--out", name, cache=home) for name in ("é a", "é b")]
    assert [sweep.wait() for sweep in both] == [0, 0]
    assert points_in("é a") == points_in("é b") == points_in("good")


def test_results_that_cannot_be_written_leave_the_old_ones(home, cache):
    def allow_small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    before = {path: path.read_bytes() for path in Path("good").iterdir()}
    arguments = "sweep", "c.yaml", "--out=good", "--set=system.clock_mhz=99"
    sweep = start(*arguments, cache=cache.root, preexec_fn=allow_small_files_only)
    out, err = sweep.communicate()
    assert sweep.returncode == 2
    assert err.endswith("error: cannot write good/results.json: File too large\n")
    assert "assumed 99 MHz" in out
    assert {path: path.read_bytes() for path in Path("good").iterdir()} == before


def test_failures_replace_good_results_only_after_putting_them_aside(home, cli):
    good = points_in("good")
    for _ in range(2):
        assert cli("sweep", "c.yaml", "--out=good", "--set=limits.cycles=900").status == 1
    assert {each["status"] for each in points_in("good")} == {"failed"}
    assert points_in("good/last-good") == good


def test_jobs_that_share_a_simulator_take_the_cycles_that_they_take_alone(cli, cache):
    design = ["workload.algorithm=sha3-256", "workload.bytes=0,7,300", "coupling=dma"]
    settings = [f"--set={each}" for each in (*design, "system.wait_states=0,3")]
    sweep = ["sweep", *settings, "--set=synthesis.target=none", "--set=dma.completion=interrupt"]
    # Each limit is new to the cache, and a time limit keeps jobs apart.
    fresh = 10**9 + int.from_bytes(os.urandom(4))
    together = cli(*sweep, "--out=a", f"--set=limits.cycles={fresh}")
    alone = cli(*sweep, "--out=b", f"--set=limits.cycles={fresh + 1}", "--set=limits.seconds=999")
    assert together.err.count("] simulate") < alone.err.count("] simulate") == 12
    assert points_in("a") == points_in("b")
