"""`results.json`. `docs/results.md` defines each field."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field, ValidationError, model_validator

from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.metrics import Constraint
from cryptodse.registry import METRICS
from cryptodse.results.groups import group_points
from cryptodse.results.point import PointResult, StoredModel

if TYPE_CHECKING:
    import pandas

SCHEMA = 1
FILE_NAME = "results.json"


class Searched(StoredModel):
    """The search that chose a sweep's points."""

    strategy: str
    budget: int
    seed: int
    space: int


class PublishedRow(StoredModel):
    """A paper's figures for what is one of our points."""

    label: str
    point_id: str
    figures: dict[str, int | float]
    baseline_id: str | None = None


class Published(StoredModel):
    """The published figures that a study stands beside."""

    source: str
    differences: str
    throughput_bits: float | None = None
    rows: list[PublishedRow]


class Yardstick(StoredModel):
    """A throughput of OpenSSL on the machine that ran the sweep."""

    program: str
    host: str
    algorithm: str
    bytes: int
    throughput_mbps: float | None


class Results(StoredModel):
    """A sweep's points, with the tools and the goals that it had."""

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

    @property
    def goal_metrics(self) -> list[str]:
        """Those that the objectives and constraints name."""
        return [*dict.fromkeys([*self.objectives, *(each.metric for each in self.constraints)])]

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
