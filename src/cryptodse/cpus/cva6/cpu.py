"""CVA6's declaration."""

from dataclasses import dataclass, replace
from pathlib import Path

from cryptodse.cpus.cpu import Cpu
from cryptodse.cpus.cva6.adapter import CPU_XIF, Cva6Adapter
from cryptodse.cpus.cva6.sources import CHANGES, PrepareCva6
from cryptodse.cpus.memory import KEYS_WITH_CACHES
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import RAM_END, REGISTERS_BASE
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.stages.stage import Stage

DATA_CACHE = Parameter(
    key="system.data_cache",
    help="which of CVA6's two data caches it has",
    choices=("write-through", "write-back"),
    default="write-through",
)


@dataclass(frozen=True)
class Cva6(Cpu):
    """OpenHW's six-stage application core: RV64 with an MMU, and caches of 16 and 32 KiB."""

    writes_back: bool = False

    name = "cva6"
    title = "CVA6"
    wrapper = "cdse_cva6"
    isas = ("rv64imac", "rv64imac_zbb")  # its Zbb comes with Zba, Zbc and Zbs, whose area counts
    takes_misaligned = False
    line_bytes = 16
    data_cache_bytes = 32 << 10
    retires_at_once = 2
    reports_faults = True
    shares_one_interrupt = True
    runs_linux = True
    state_bits = 8 * (16 + 32) * 1024
    fixes = CHANGES
    keys = (DATA_CACHE, *KEYS_WITH_CACHES)
    offload_port = CPU_XIF
    takes_results_at_once = True
    slowness = 5
    slang_flags = ("-Wno-range-width-oob", "-Wno-range-oob")
    after_reading = ("bmuxmap", "demuxmap")  # `check` would take many minutes over such wide cells

    def sources(self, isa: str, *, fixed: bool = True) -> Stage:
        return PrepareCva6(self.writes_back, has_bit_manipulation="zbb" in isa)

    def parameters(self, isa: str, *, offloads: bool) -> dict[str, int]:
        return {"RAM_END": RAM_END, "REGISTERS_BASE": REGISTERS_BASE}

    def with_settings(self, params: Params) -> Cpu:
        return replace(self, writes_back=params[DATA_CACHE] == "write-back")

    def start_up(self, *, offloads: bool) -> dict[str, str]:
        # Nothing retires until the cache is written back, and the bench then reads the RAM.
        return {"drain": "fence"}

    def hooks(self) -> str:
        name = "write_back.h" if self.writes_back else "write_through.h"
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    def adapter(self, design: Design) -> Cva6Adapter:
        return Cva6Adapter(
            instructions=design.instructions,
            stateful=design.stateful_instructions,
            operand_bits=design.operand_bits,
            may_wait=bool(design.stateful_instructions) or not design.answers_at_once,
        )
