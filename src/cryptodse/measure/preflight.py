"""Refuse a user's RTL that cannot be read, before any long work starts."""

from collections.abc import Iterable

from cryptodse.errors import StageError, UsageError
from cryptodse.interfaces.design import Design
from cryptodse.stages.cache import Cache
from cryptodse.user.primitive import imported_rtl, user_core_name


def check_own_rtl(designs: Iterable[Design], cache: Cache, *, for_area: bool = False) -> None:
    """Each core once. A fault that only other parameters bring out fails just their points."""
    engines = (
        each for design in designs for each in design.engines if user_core_name(each.primitive)
    )
    first = {each.primitive.label: each for each in reversed([*engines])}
    for engine in first.values():
        for stage in imported_rtl(engine):
            try:
                facts = cache.get(stage).facts
            except StageError as error:
                raise UsageError(
                    f"{error}\nlog: {error.log}" if error.log else str(error)
                ) from None
            if for_area and "latch" in facts:
                raise UsageError(facts["latch"])
