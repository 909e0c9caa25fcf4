"""A user's CPU, from a config's `cpus`."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from amaranth.lib import wiring

from cryptodse.cpus.cpu import Cpu
from cryptodse.cpus.memory import CACHES, FETCH_WAIT_STATES, ICACHE_BYTES
from cryptodse.cpus.packaged import CPU_FILE, SHARED_RTL
from cryptodse.cpus.wrapper import declared_ports
from cryptodse.files import UserFile
from cryptodse.interfaces.memory_map import RAM_END
from cryptodse.interfaces.params import Parameter
from cryptodse.resources import read_files
from cryptodse.stages.amaranth import to_verilog
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.cpu_ports import CpuBus, bridge
from cryptodse.user.read_rtl import ReadRtl

_WRAPPER = "cdse_users_cpu"
_BRIDGES = {"obi": (), "wishbone": ("cdse_from_wishbone.sv",), "axi": ("cdse_from_axi.sv",)}
# RVFI tells of an instruction only as it retires, so the cycles until the next count as its own.
_RETIRE_PORT = """`ifdef CDSE_SIMULATION
wire retire_valid = own_rvfi_valid, retire_pending = own_rvfi_valid;
wire [31:0] retire_pc = own_rvfi_pc_rdata, retire_instruction = own_rvfi_insn;
wire [4:0] retire_rd = own_rvfi_rd_addr;
wire [31:0] retire_value = own_rvfi_rd_wdata;
wire [1:0] fault = {own_rvfi_valid && own_rvfi_trap, data_rvalid && data_err};
wire asleep = 0;
`endif"""


@dataclass(frozen=True)
class PrepareOwnCpu(Stage):
    """Writes `cpu.sv`: the CPU as Yosys has read it, a bridge for its bus, and a wrapper."""

    kind = "cpu"
    outputs = (CPU_FILE,)
    runs_only_its_imports = True

    reading: ReadRtl
    bus: CpuBus
    word_addresses: bool

    def needs(self) -> Sequence[Stage]:
        return (self.reading,)

    def derived(self) -> object:
        return read_files(SHARED_RTL, *_BRIDGES[self.bus])

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        shutil.copyfile(inputs[0].folder / "core.il", folder / "design.il")
        to_verilog(tools, folder)
        bridges = read_files(SHARED_RTL, *_BRIDGES[self.bus]).values()
        texts = [(folder / "design.v").read_text(encoding="utf-8"), *bridges, self._wrapper()]
        (folder / CPU_FILE).write_text("\n".join(texts), encoding="utf-8")
        return {}

    def _wrapper(self) -> str:
        rtl = self.reading.rtl
        roles = [port.role for port in rtl.ports]
        lines = [
            f"module {_WRAPPER} #(parameter int BOOT_ADDRESS = 0) (",
            declared_ports(wiring.Signature({})),
            ");",
            *(f"wire [{role.width - 1}:0] own_{role.name};" for role in roles),
            "assign own_clock = clk, own_reset = rst;",
            f"{rtl.module} core ({', '.join(f'.{r.name}(own_{r.name})' for r in roles)});",
            *bridge(self.bus, "data", "data", writes=True, word_addresses=self.word_addresses),
        ]
        if has_fetch_port(self.reading):
            lines += bridge(
                self.bus, "fetch", "instr", writes=False, word_addresses=self.word_addresses
            )
        else:
            lines.append("assign instr_req = 0, instr_addr = 0;")
        return "\n".join([*lines, _RETIRE_PORT, "endmodule\n"])

    def __str__(self) -> str:
        return f"prepare {self.reading.rtl.name}"


def has_fetch_port(reading: ReadRtl) -> bool:
    return any(port.role.name.startswith("fetch_") for port in reading.rtl.ports)


@dataclass(frozen=True)
class OwnCpu(Cpu):
    """It is given no interrupt, and its firmware uses no CSR, so that any RV32IM core will do.

    `cache_hooks` is the user's header for `cdse_port.h`, if the CPU has a data cache.
    """

    prepared: PrepareOwnCpu
    isa: str
    is_misaligned_allowed: bool
    start_offset: int
    cache_hooks: UserFile | None
    origin: str  # a hash of its files, and of what the config says about it

    wrapper = _WRAPPER
    has_interrupts = False
    reports_faults = True

    def __post_init__(self) -> None:
        name = self.prepared.reading.rtl.name
        traits = {
            "name": name,
            "title": name,
            "isas": (self.isa,),
            "keys": self._keys(),
            "takes_misaligned": self.is_misaligned_allowed,
            "data_cache_bytes": RAM_END if self.cache_hooks else 0,  # as far as we know
        }
        for trait, value in traits.items():
            object.__setattr__(self, trait, value)

    def _keys(self) -> tuple[Parameter, ...]:
        if self.cache_hooks:
            return FETCH_WAIT_STATES, replace(CACHES, applies=None)
        if has_fetch_port(self.prepared.reading):
            return FETCH_WAIT_STATES, ICACHE_BYTES, CACHES
        return (FETCH_WAIT_STATES,)

    def sources(self, isa: str, *, fixed: bool = True) -> Stage:
        return self.prepared

    def start_up(self, *, offloads: bool) -> dict[str, str]:
        drain = {"drain": "fence"} if self.cache_hooks else {}
        return {"start_offset": str(self.start_offset), "without_csrs": "1", **drain}

    def hooks(self) -> str:
        return self.cache_hooks.contents.decode("utf-8-sig", "replace") if self.cache_hooks else ""
