"""The script that a user would write: cocotb's runner as it comes, and every point afresh."""

import os
import random
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from cocotb_tools.runner import Runner, get_runner

from cryptodse import registry
from cryptodse.config.load import load_config
from cryptodse.firmware.compile import Compile
from cryptodse.measure.figures import stages_of
from cryptodse.measure.limits import Limits
from cryptodse.points.point import Point
from cryptodse.registry import BACKENDS
from cryptodse.sim.cocotb_run import SYSTEM_BENCH
from cryptodse.sim.system import BuildSystem, Completed, Job, JobFolders
from cryptodse.sim.testbench import DEFINES, testbench_files
from cryptodse.stages.cache import Cache
from cryptodse.stages.stage import Artifact, write_files
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain


def sources_of(point: Point, cache: Cache, folder: Path) -> list[Path]:
    _, subsystem, cpu = BuildSystem(point.design).needs()
    generated = [*cache.get(cpu).files, *cache.get(subsystem).files]
    testbench = testbench_files(point.design)
    write_files(folder / "rtl", testbench)
    return [*generated, *(folder / "rtl" / name for name in testbench)]


def firmware_of(point: Point, cache: Cache) -> Artifact:
    return cache.get(Compile(point.design, point.algorithm.symbols(point.workload)))


def job_of(point: Point) -> Job:
    return Job(
        point.algorithm.call_sequence(point.algorithm.request(point.workload, random.Random(0)))
    )


def build_with_runner(point: Point, cache: Cache, folder: Path) -> Runner:
    """With only the flags that the design cannot be built without."""
    own, tools = Path(sys.executable).parent, cache.tools.verilator.path.parent
    os.environ["PATH"] = os.pathsep.join([str(own), str(tools), os.environ["PATH"]])
    runner = get_runner("verilator")
    runner.build(
        sources=sources_of(point, cache, folder),
        defines=DEFINES,
        hdl_toplevel="cdse_system",
        parameters=BuildSystem(point.design).parameters,
        build_args=["--timing", "-Wno-fatal", "-Wno-BLKANDNBLK"],
        timescale=("1ns", "1ns"),
        build_dir=folder / "build",
        log_file=folder / "build.log",
    )
    return runner


def simulate_with_runner(runner: Runner, folder: Path, bench: str = SYSTEM_BENCH) -> None:
    runner.test(bench, "cdse_system", test_dir=folder, log_file=folder / "test.log")


def cycles_of(jobs: JobFolders) -> int:
    (outcome,) = jobs.outcomes()
    if not isinstance(outcome, Completed):
        raise outcome
    return outcome.cycles


def _points() -> Sequence[Point]:
    return load_config(Path(sys.argv[1]), registry.built_in()).points


def _measure(index: int) -> None:
    point = _points()[index]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["CRYPTODSE_CACHE"] = str(folder / "nothing cached")
        cache = Cache(ensure_toolchain())
        runner = build_with_runner(point, cache, folder)
        jobs = JobFolders(firmware_of(point, cache), [job_of(point)], folder)
        simulate_with_runner(runner, folder)
        for role, stage in stages_of(point, Limits(), BACKENDS).items():
            if role not in ("run", "limit"):
                cache.get(stage)
        print(f"done {point.id}: {cycles_of(jobs)} cycles", flush=True)


if __name__ == "__main__":
    with ProcessPoolExecutor(default_jobs()) as pool:
        list(pool.map(_measure, range(len(_points()))))
