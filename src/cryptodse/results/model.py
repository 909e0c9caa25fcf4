"""`results.json`. `docs/results.md` defines each field."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cryptodse.errors import UsageError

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
    ffs: int | None = None
    inverters: int | None = None
    brams: int | None = None
    dsps: int | None = None
    system_luts: int | None = None
    kbps_per_lut: float | None = None
    kbps_per_system_lut: float | None = None
    code_bytes: int | None = None
    ram_bytes: int | None = None


class PointResult(_Model):
    id: str
    status: Literal["ok", "failed"]
    params: dict[str, Value]
    metrics: Metrics = Field(default_factory=Metrics)
    basis: dict[str, Literal["extrapolated"]] = Field(default_factory=dict)
    baseline_id: str | None = None
    listed: bool = True
    secret_indexed_tables: bool = False
    error: str | None = None
    log: str | None = None


class Results(_Model):
    schema_version: int = Field(default=SCHEMA, alias="schema")
    name: str
    tools: dict[str, str]
    flags: dict[str, str] = Field(default_factory=dict)
    points: list[PointResult]

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, by_alias=True) + "\n"


def load_results(place: Path) -> Results:
    """Read a results file, or the one in a folder."""
    path = place / FILE_NAME if place.is_dir() else place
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
        where = ".".join(map(str, problem["loc"]))
        raise UsageError(f"{path}: {where}: {problem['msg']}") from None
