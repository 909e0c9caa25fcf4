"""Simulated cycles a second: ours, cocotb's runner as it comes, and a bare Verilator loop."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench import plain
from cryptodse import registry
from cryptodse.config.document import from_set_options
from cryptodse.config.load import load_points
from cryptodse.points.point import Point
from cryptodse.sim.cocotb_run import SYSTEM_BENCH, run_cocotb
from cryptodse.sim.system import BuildSystem, JobFolders
from cryptodse.sim.testbench import DEFINES
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import obtain
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.tools import ensure_toolchain

_REPEATS = 7


def measure(folder: Path) -> Iterator[str]:
    cache = Cache(ensure_toolchain())
    tight = _point("tight", 0)
    designs = [tight.design, _point("software", 0).design, _point("dma", 0).design]
    models = obtain(cache, [BuildSystem(design) for design in designs])
    ours, alone, beside = (
        partial(run_cocotb, model, SYSTEM_BENCH, seconds=600) for model in models
    )
    runner = partial(plain.simulate_with_runner, plain.build_with_runner(tight, cache, folder))
    set_ups = {
        "ours": (ours, "tight", 8192),
        "runner": (partial(runner, bench="bench.every_edge"), "tight", 512),
        "free-running": (runner, "tight", 2048),
        "bare": (_build_bare_loop(tight, cache, folder), "tight", 8192),
        "alone": (alone, "software", 8192),
        "beside": (beside, "software", 8192),
    }
    # In turns, so that a slow spell of the machine falls on all alike.
    turns = [{k: _speed(*v, cache, folder) for k, v in set_ups.items()} for _ in range(_REPEATS)]
    speed = {name: statistics.median(turn[name] for turn in turns) for name in set_ups}
    yield f"cycles/s: {', '.join(f'{name} {value:,.0f}' for name, value in speed.items())}"
    yield f"simulation against cocotb's runner: {speed['ours'] / speed['runner']:.1f}x (target 10x)"
    yield f"the same, with Python asleep there too: {speed['ours'] / speed['free-running']:.1f}x"
    yield f"simulation against a bare loop: {speed['ours'] / speed['bare']:.2f}x (target 0.85x)"
    yield f"software beside an idle Keccak core: {speed['beside'] / speed['alone']:.2f}x"


def measure_cva6(folder: Path) -> Iterator[str]:
    cache, cpu = Cache(ensure_toolchain()), "cva6"
    tight = _point("tight", 0, cpu)
    stage = BuildSystem(tight.design)
    inputs = obtain(cache, stage.needs())
    (built := folder / "model").mkdir()
    start = time.perf_counter()
    model = Artifact(built, stage.run(cache.tools, inputs, built), "")
    yield f"building CVA6's model: {time.perf_counter() - start:.0f} s (target 90 s)"
    set_ups = (
        partial(run_cocotb, model, SYSTEM_BENCH, seconds=600),
        _build_bare_loop(tight, cache, folder),
    )
    turns = [
        [_speed(s, "tight", 8192, cache, folder, cpu) for s in set_ups] for _ in range(_REPEATS)
    ]
    ours, bare = map(statistics.median, zip(*turns, strict=True))
    yield f"CVA6: {ours:,.0f} cycles/s, {ours / bare:.2f}x a bare loop (target 0.6x)"


def _point(coupling: str, size: int, cpu: str = "cv32e40x") -> Point:
    settings = ["workload.algorithm=sha3-384", f"workload.bytes={size}", f"coupling={coupling}"]
    return load_points(from_set_options([*settings, f"system.cpu={cpu}"]), registry.built_in())[0][
        0
    ]


def _speed(
    simulate: Callable[[Path], None],
    coupling: str,
    size: int,
    cache: Cache,
    folder: Path,
    cpu: str = "cv32e40x",
) -> float:
    """The slope between two sizes, which leaves the simulator's start out."""

    def timed(point: Point) -> tuple[int, float]:
        jobs = JobFolders(plain.firmware_of(point, cache), [plain.job_of(point)], folder)
        start = time.perf_counter()
        simulate(folder)
        seconds = time.perf_counter() - start
        return plain.cycles_of(jobs), seconds

    (few, short), (many, long) = (timed(_point(coupling, n, cpu)) for n in (0, size))
    return (many - few) / (long - short)


def _build_bare_loop(point: Point, cache: Cache, folder: Path) -> Callable[[Path], None]:
    """The same Verilog, built for speed alone."""
    command = [
        *(cache.tools.verilator.path, "--cc", "--exe", "--build", "-j", "0", "--prefix", "Vtop"),
        *("-O3", "--x-initial", "fast", "--x-assign", "fast", "-Wno-fatal", "-Wno-BLKANDNBLK"),
        *("-MAKEFLAGS", "OPT_FAST=-O2", "--top-module", "cdse_system", "--Mdir", "bare"),
        *(f"-G{name}={value}" for name, value in BuildSystem(point.design).parameters.items()),
        *(f"-D{name}={value}" for name, value in DEFINES.items()),
        *(*plain.sources_of(point, cache, folder), Path(__file__).with_name("bare_loop.cpp")),
    ]
    # Verilator's makefile names the compiler that lies beside it.
    env = os.environ | {"PATH": f"{cache.tools.verilator.path.parent}:{os.environ['PATH']}"}
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)

    def simulate(place: Path) -> None:
        (job,) = json.loads((place / "jobs.json").read_text())
        limits = [str(job[name]) for name in ("cycle_budget", "dump_words", "calls_base")]
        subprocess.run([folder / "bare" / "Vtop", *limits], cwd=place / "job0", check=True)
        (place / "job0" / "probes.json").write_text(
            '{"stray_interrupts": 0, "overflowed": 0, "fault": 0}'
        )

    return simulate
