"""`results.json`. `docs/results.md` defines each field."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.metrics import METRICS, Constraint

if TYPE_CHECKING:
    import pandas

SCHEMA = 1
FILE_NAME = "results.json"

Value = bool | int | float | str | list[str]


class _Model(BaseModel):
    # Fields that a later release adds within this schema survive a round trip.
    model_config = ConfigDict(extra="allow", populate_by_name=True, allow_inf_nan=False)


class Metrics(_Model):
    cycles: int | None = None
    speedup: float | None = None
    throughput_mbps: float | None = None
    messages_per_second: float | None = None
    luts: int | None = None
    gate_equivalents: int | None = None
    cell_area: float | None = None
    ffs: int | None = None
    logic_depth: int | None = None
    fmax_mhz: float | None = None
    routed_throughput_mbps: float | None = None
    kbps_per_lut: float | None = None
    kbps_per_ge: float | None = None
    system_luts: int | None = None
    system_gate_equivalents: int | None = None
    system_cell_area: float | None = None
    kbps_per_system_lut: float | None = None
    kbps_per_system_ge: float | None = None
    core_luts: int | None = None
    coupling_luts: int | None = None
    core_gate_equivalents: int | None = None
    coupling_gate_equivalents: int | None = None
    inverters: int | None = None
    brams: int | None = None
    dsps: int | None = None
    cycles_per_byte: float | None = None
    driver_cycles: int | None = None
    movement_cycles: int | None = None
    waiting_cycles: int | None = None
    overhead_cycles: int | None = None
    os_cycles: int | None = None
    assumed_cycles: int | None = None
    utilisation_percent: float | None = None
    limit_percent: float | None = None
    min_cycles: int | None = None
    max_cycles: int | None = None
    primitive_cycles: int | None = None
    primitive_speedup: float | None = None
    context_switches: int | None = None
    break_even_bytes: int | None = None
    code_bytes: int | None = None
    ram_bytes: int | None = None


class Routing(_Model):
    verdict: Literal["met", "misses clock", "does not fit"]
    seed: int
    device: str
    with_cpu: bool
    overflow: str | None = None


class Extrapolation(_Model):
    key: str
    fitted: list[int]
    checked: int
    error: float


class Spent(_Model):
    """`cycles` is the median over the seeds."""

    calls: int
    cycles: int
    min_cycles: int
    max_cycles: int


class Profile(_Model):
    regions: dict[str, Spent]
    primitives: dict[str, Spent]


class PointResult(_Model):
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
        return getattr(self.metrics, metric, None)


class Searched(_Model):
    strategy: str
    budget: int
    seed: int
    space: int


class PublishedRow(_Model):
    label: str
    point_id: str
    figures: dict[str, int | float]
    baseline_id: str | None = None


class Published(_Model):
    source: str
    differences: str
    throughput_bits: float | None = None
    rows: list[PublishedRow]


class Yardstick(_Model):
    program: str
    host: str
    algorithm: str
    bytes: int
    throughput_mbps: float | None


class Results(_Model):
    schema_version: int = Field(default=SCHEMA, alias="schema")
    name: str
    tools: dict[str, str]
    flags: dict[str, str] = Field(default_factory=dict)
    objectives: list[str] = Field(default_factory=list)
    constraints: list[Constraint] = Field(default_factory=list)
    search: Searched | None = None
    left_out: dict[str, int] = Field(default_factory=dict)
    published: Published | None = None
    yardsticks: list[Yardstick] = Field(default_factory=list)
    config: str | None = None
    files: dict[str, list[str]] = Field(default_factory=dict)
    complete: bool = True
    points: list[PointResult]

    @property
    def is_good(self) -> bool:
        return self.complete and all(point.status == "ok" for point in self.points)

    @model_validator(mode="after")
    def _check_ids(self) -> Self:
        if len({point.id for point in self.points}) < len(self.points):
            raise ValueError("two points have the same id")
        return self

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row for each point, by id, with a column for each param and each metric."""
        try:
            import pandas
        except ImportError:
            raise UsageError("to_dataframe needs pandas: pip install pandas") from None
        rows = [
            {
                "id": p.id,
                "status": p.status,
                **p.params,
                **p.metrics.model_dump(),
                "extrapolated": [*p.basis],
            }
            for p in self.points
        ]
        return pandas.DataFrame(rows).set_index("id") if rows else pandas.DataFrame()

    def pareto(self, *metrics: str) -> list[PointResult]:
        """The front of each workload and target: over these metrics, or cycles and added area."""
        from cryptodse.results.groups import group_points  # which builds on this module

        for name in metrics:
            if name not in METRICS:
                raise UsageError(f"'{name}' is no metric. {suggest(name, METRICS)}")
        return [point for group in group_points(self.points) for point in group.front(metrics)]

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, by_alias=True) + "\n"


def results_path(place: Path) -> Path:
    """A results file, or the one in a folder."""
    return place / FILE_NAME if place.is_dir() else place


def load_results(place: Path) -> Results:
    path = results_path(place)
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is truncated or is not JSON: {error}") from None
    schema = document.get("schema") if isinstance(document, dict) else None
    if not isinstance(schema, int):
        raise UsageError(f"{path} is not a cryptodse results file: it has no schema number")
    if schema > SCHEMA:
        raise UsageError(
            f"{path} has schema {schema}, and this cryptodse reads up to {SCHEMA}: upgrade it"
        )
    try:
        return Results.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "points"
        raise UsageError(f"{path}: {where}: {problem['msg']}") from None
