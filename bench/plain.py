"""The script that a user would write: cocotb's runner as it comes, and a loop over the designs.

Each design is built and synthesised once for all its payloads, and so is each form of the CPU.
"""

import os
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from cocotb_tools.runner import Runner, get_runner

from cryptodse import registry
from cryptodse.config.load import load_config
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.design import Design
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
    *_, top = sources = sources_of(point, cache, folder)
    clock = ");\n  logic clk = 0;\n  always #5 clk = !clk;\n"
    top.write_text(top.read_text().replace(") (\n    input logic clk\n);\n", clock))
    runner = get_runner("verilator")
    runner.build(
        sources=sources,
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


def _designs() -> list[list[Point]]:
    """The points that share their hardware."""
    points: dict[Design, list[Point]] = {}
    for point in load_config(Path(sys.argv[1]), registry.built_in()).points:
        points.setdefault(point.design.hardware, []).append(point)
    return [*points.values()]


def _measure(index: int) -> None:
    points, cache = _designs()[index], Cache(ensure_toolchain())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runner = build_with_runner(points[0], cache, folder)
        for point in points:
            jobs = JobFolders(firmware_of(point, cache), [job_of(point)], folder)
            simulate_with_runner(runner, folder)
            print(f"{point.id}: {cycles_of(jobs)} cycles")
    for role, stage in stages_of(points[0], Limits(), BACKENDS).items():
        if role not in ("run", "limit"):
            cache.get(stage)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty, ProcessPoolExecutor(default_jobs()) as pool:
        os.environ["CRYPTODSE_CACHE"] = empty
        list(pool.map(_measure, range(len(_designs()))))
