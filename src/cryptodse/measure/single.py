"""Run one point on the user's own input."""

import shutil
import tempfile
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.request import Request
from cryptodse.linux.source import check_kernel_can_be_built
from cryptodse.measure.limits import Limits
from cryptodse.measure.preflight import check_own_rtl
from cryptodse.measure.runs import Run, RunConditions, TimedRun, all_timed, time_runs
from cryptodse.points.point import Point
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import Observer, obtain
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.toolchain.tools import Toolchain


def run_single(
    point: Point,
    request: Request,
    tools: Toolchain,
    *,
    limits: Limits,
    waves: Path | None,
    observer: Observer,
) -> TimedRun:
    """The input and output stay out of the cache, since they may be secret."""
    run = Run(point.algorithm, request, RunConditions.of(point, limits.cycles))
    firmware = Compile(point.design, run.conditions.symbols(point.algorithm, point.workload))
    goals = run.conditions.os.chip(firmware, waves=waves is not None)
    if point.layout.runs_linux:
        check_kernel_can_be_built()
    cache = Cache(tools)
    check_own_rtl([point.design], cache)
    inputs = obtain(cache, goals, observer)
    folder = Path(tempfile.mkdtemp(prefix="cryptodse-run-"))
    try:
        (timed,) = all_timed(time_runs(inputs, [run], folder, seconds=limits.seconds, waves=waves))
    except StageError as error:
        raise StageError(str(error), folder / LOG_NAME) from None
    shutil.rmtree(folder)
    return timed
