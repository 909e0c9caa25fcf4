"""VexRiscv's declaration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pythondata_cpu_vexriscv

from cryptodse.cpus.cpu import Cpu
from cryptodse.cpus.memory import KEYS_WITH_CACHES
from cryptodse.cpus.packaged import SHARED_RTL, PrepareCpu, changed
from cryptodse.cpus.vexriscv.cfu import CFU, CfuAdapter, FunctionIds
from cryptodse.interfaces.design import Design
from cryptodse.stages.stage import Stage

_HERE = Path(__file__).parent
_VERILOG = Path(pythondata_cpu_vexriscv.data_location) / "VexRiscv_FullCfu.v"
_ADDRESS = "DBusCachedPlugin_mmuBus_rsp_physicalAddress"
# The CSR that masks the external interrupts also turns the CFU on, with bit 31.
_UNMASK = "li t0, {:#x}; csrw 0xbc0, t0"


class PrepareVexRiscv(PrepareCpu):
    """Its generator has a setting for the uncached addresses, but the package has only Verilog."""

    def theirs(self) -> Iterator[str]:
        text = _VERILOG.read_text(encoding="utf-8")
        yield changed(text, f"= {_ADDRESS}[31];", f"= {_ADDRESS}[31:30] != 0;")

    def ours(self) -> Sequence[Path]:
        shared = (
            SHARED_RTL / f"cdse_{name}.sv" for name in ("from_wishbone", "memory_or_registers")
        )
        return [*shared, _HERE / "cdse_vexriscv.sv"]


@dataclass(frozen=True)
class VexRiscv(Cpu):
    """A five-stage core for FPGAs, with two direct-mapped caches of 4 KiB and a CFU port."""

    name = "vexriscv"
    title = "VexRiscv"
    wrapper = "cdse_vexriscv"
    isas = ("rv32im",)
    takes_misaligned = False
    line_bytes = 32
    data_cache_bytes = 4 << 10
    reports_faults = True
    shares_one_interrupt = True
    state_bits = 8 * 2 * 4096
    fixes = "addresses from 0x4000_0000 up are uncached, not only those from 0x8000_0000"
    keys = KEYS_WITH_CACHES
    offload_port = CFU
    takes_results_at_once = True

    def sources(self, isa: str, *, fixed: bool = True) -> Stage:
        return PrepareVexRiscv()

    def start_up(self, *, offloads: bool) -> dict[str, str]:
        drain = "li t0, 0x80001000; lw t0, (t0); mv t0, t0"
        return {"prepare": _UNMASK.format(offloads << 31 | 1), "drain": drain}

    def hooks(self) -> str:
        return (_HERE / "hooks.h").read_text(encoding="utf-8")

    def adapter(self, design: Design) -> CfuAdapter:
        return CfuAdapter(FunctionIds(design.instructions))

    def recoded(self, design: Design, code: bytes) -> bytes:
        return FunctionIds(design.instructions).recoded(code)
