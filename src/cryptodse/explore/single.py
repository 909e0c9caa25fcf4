"""Run one point on the user's own input."""

import shutil
import tempfile
from pathlib import Path

from cryptodse.config.point import Point
from cryptodse.config.settings import Limits
from cryptodse.errors import StageError
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.request import Request
from cryptodse.sim.system import BuildSystem, Completed
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import Observer, obtain
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.checked_run import run_checked


def run_single(
    point: Point,
    request: Request,
    tools: Toolchain,
    *,
    limits: Limits,
    waves: Path | None,
    observer: Observer,
) -> Completed:
    """The input and output stay out of the cache, since they may be secret."""
    goals = [
        BuildSystem(point.design, waves=waves is not None),
        Compile(point.design, point.algorithm.symbols(point.workload)),
    ]
    model, firmware = obtain(Cache(tools), goals, observer)
    folder = Path(tempfile.mkdtemp(prefix="cryptodse-run-"))
    try:
        completed = run_checked(
            model,
            firmware,
            point.algorithm,
            request,
            folder,
            wait_states=point.params["system.wait_states"],
            cycle_budget=limits.cycles,
            seconds=limits.seconds,
            waves=waves,
        )
    except StageError as error:
        raise StageError(str(error), folder / LOG_NAME) from None
    shutil.rmtree(folder)
    return completed
