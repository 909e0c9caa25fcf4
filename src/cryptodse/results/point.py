"""One point of `results.json`. `docs/results.md` defines each field."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from cryptodse.interfaces.metrics import Metric
from cryptodse.interfaces.system import CLOCK_MHZ
from cryptodse.measure.clock import Verdict
from cryptodse.registry import METRICS

Value = bool | int | float | str | list[str]
VERDICTS = ("met", "doubtful", "misses clock", "does not fit")  # from the best to the worst


class StoredModel(BaseModel):
    """A part of a results file. Fields that a later release adds survive a round trip."""

    model_config = ConfigDict(extra="allow", populate_by_name=True, allow_inf_nan=False)


def _field_of(metric: Metric) -> Any:
    return (int | None if metric.decimals == 0 else float | None), None


if TYPE_CHECKING:

    class Metrics(StoredModel):
        def __getattr__(self, name: str) -> Any: ...

else:
    Metrics = create_model(
        "Metrics",
        __doc__="A point's figures: a field for each metric, which is `None` if it lacks that.",
        __base__=StoredModel,
        **{name: _field_of(metric) for name, metric in METRICS.items()},
    )


class Routing(StoredModel):
    """How a point was routed, and whether it met its clock."""

    verdict: Literal["met", "misses clock", "does not fit"]
    seed: int
    device: str
    with_cpu: bool
    overflow: str | None = None


class CriticalPath(StoredModel):
    """The registers at the two ends of a longest path, as the source names them."""

    start: str
    end: str


class Timing(StoredModel):
    """What static timing found. There is a `verdict` if it gives MHz, and the clock is a number."""

    path: CriticalPath
    added_path: CriticalPath | None = None
    error: float | None = None
    verdict: Verdict | None = None


class EnergyRun(StoredModel):
    """The `cycles` of the run that gave the energy, and how many of them ran on the gates."""

    cycles: int
    sampled_cycles: int


class Extrapolation(StoredModel):
    """The shorter runs from which a point's cycles were worked out."""

    key: str
    fitted: list[int]
    checked: int
    error: float


class Spent(StoredModel):
    """The cycles of one region or primitive. `cycles` is the median over the seeds."""

    calls: int
    cycles: int
    min_cycles: int
    max_cycles: int


class Profile(StoredModel):
    """Where a program's cycles went."""

    regions: dict[str, Spent]
    primitives: dict[str, Spent]


class PointResult(StoredModel):
    """One point of a sweep: its params, its figures, and how they were come by."""

    id: str
    status: Literal["ok", "failed"]
    params: dict[str, Value]
    metrics: Metrics = Field(default_factory=Metrics)
    basis: dict[str, Literal["extrapolated"]] = Field(default_factory=dict)
    extrapolation: Extrapolation | None = None
    baseline_id: str | None = None
    listed: bool = True
    secret_indexed_tables: bool = False
    routing: Routing | None = None
    timing: Timing | None = None
    energy: EnergyRun | None = None
    profile: Profile | None = None
    cycles_by_seed: list[int] | None = None
    checked_against: dict[str, int] | None = None
    rtl: str | None = None
    command: str | None = None
    error: str | None = None
    log: str | None = None

    def figure(self, metric: str) -> float | None:
        return getattr(self.metrics, metric)

    @property
    def clock_verdict(self) -> str | None:
        """The worse of what routing and static timing say. `None` if neither says anything."""
        verdicts = (each.verdict for each in (self.routing, self.timing) if each and each.verdict)
        return max(verdicts, key=VERDICTS.index, default=None)

    @property
    def max_mhz(self) -> float | None:
        """Older results have only the routed figure."""
        return self.metrics.max_clock_mhz or self.metrics.fmax_mhz

    @property
    def error_of_max_mhz(self) -> float:
        is_routed = self.max_mhz == self.metrics.fmax_mhz
        return 0 if is_routed or not self.timing else self.timing.error or 0

    @property
    def clock_mhz(self) -> float | None:
        """The one that its rates are at."""
        clock = self.params.get(CLOCK_MHZ.key)
        return clock if isinstance(clock, int | float) else self.max_mhz

    @property
    def misses_clock(self) -> bool:
        return self.clock_verdict in ("misses clock", "does not fit")
