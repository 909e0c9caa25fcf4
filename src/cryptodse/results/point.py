"""One point of `results.json`. `docs/results.md` defines each field."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Value = bool | int | float | str | list[str]


class StoredModel(BaseModel):
    """A part of a results file. Fields that a later release adds survive a round trip."""

    model_config = ConfigDict(extra="allow", populate_by_name=True, allow_inf_nan=False)


class Metrics(StoredModel):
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


class Routing(StoredModel):
    verdict: Literal["met", "misses clock", "does not fit"]
    seed: int
    device: str
    with_cpu: bool
    overflow: str | None = None


class Extrapolation(StoredModel):
    key: str
    fitted: list[int]
    checked: int
    error: float


class Spent(StoredModel):
    """`cycles` is the median over the seeds."""

    calls: int
    cycles: int
    min_cycles: int
    max_cycles: int


class Profile(StoredModel):
    regions: dict[str, Spent]
    primitives: dict[str, Spent]


class PointResult(StoredModel):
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
