"""How long a simulation may run, and when it is extrapolated."""

from dataclasses import dataclass, field

from cryptodse.interfaces.params import Parameter
from cryptodse.stages.stage import UNKEYED

CYCLE_LIMIT = Parameter[int](
    key="limits.cycles",
    help="cycles after which a simulation counts as hung (default: grows with the payload)",
    kind="integer",
    minimum=1,
    maximum=10**15,
)
TIME_LIMIT = Parameter[float](
    key="limits.seconds",
    help="seconds after which a simulation is stopped (default: grows with the cycle limit)",
    kind="number",
    minimum=0.001,
    maximum=10**6,
)
USUAL_CYCLE_BUDGET = 2_000_000
EXTRAPOLATION = Parameter(
    key="limits.extrapolate_above",
    help="cycles beyond which a run is extrapolated from shorter ones",
    kind="integer",
    default=USUAL_CYCLE_BUDGET,
    minimum=1,
    maximum=10**15,
)
LIMITS = (CYCLE_LIMIT, TIME_LIMIT, EXTRAPOLATION)


@dataclass(frozen=True)
class Limits:
    """The values of `LIMITS`."""

    cycles: int | None = None
    # It can stop a run, but cannot change a finished one.
    seconds: float | None = field(default=None, metadata=UNKEYED)
    extrapolate_above: int | None = USUAL_CYCLE_BUDGET  # None: never
