"""Refuse a user's RTL that cannot be read, before any long work starts."""

from collections.abc import Iterable

from cryptodse.errors import StageError, UsageError
from cryptodse.interfaces.design import Design
from cryptodse.stages.cache import Cache
from cryptodse.user.cpu import OwnCpu
from cryptodse.user.primitive import imported_rtl
from cryptodse.user.read_rtl import ReadRtl


def check_own_rtl(designs: Iterable[Design], cache: Cache, *, for_area: bool = False) -> None:
    """Each core and CPU once. A fault that only other parameters bring out fails their points."""
    first: dict[tuple[str, str], ReadRtl] = {}
    for design in designs:
        readings = [stage for engine in design.engines for stage in imported_rtl(engine)]
        if isinstance(cpu := design.host.cpu, OwnCpu):
            readings.append(cpu.prepared.reading)
        for each in readings:
            first.setdefault((each.rtl.section, each.rtl.name), each)
    for stage in first.values():
        try:
            facts = cache.get(stage).facts
        except StageError as error:
            raise UsageError(f"{error}\nlog: {error.log}" if error.log else str(error)) from None
        if for_area and "latch" in facts:
            raise UsageError(facts["latch"])
