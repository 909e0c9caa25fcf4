"""One point of `results.json`. `docs/results.md` defines each field."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from cryptodse.interfaces.metrics import Metric
from cryptodse.registry import METRICS

Value = bool | int | float | str | list[str]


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
    profile: Profile | None = None
    checked_against: dict[str, int] | None = None
    rtl: str | None = None
    command: str | None = None
    error: str | None = None
    log: str | None = None

    def figure(self, metric: str) -> float | None:
        return getattr(self.metrics, metric)
