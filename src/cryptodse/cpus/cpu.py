"""What a CPU declares, and one configuration of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from amaranth.lib import wiring

from cryptodse.cpus import icache
from cryptodse.cpus.memory import CACHES, FETCH_WAIT_STATES, ICACHE_BYTES
from cryptodse.cpus.wrapper import declared_ports
from cryptodse.interfaces.design import Coupling, Design
from cryptodse.interfaces.memory_map import BOOT_ADDRESS
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.stages.stage import Stage

if TYPE_CHECKING:
    from cryptodse.verify.formal.monitor import Monitor, Port


class Cpu(ABC):
    """A CPU, behind a wrapper with the ports that `rtl/cdse_chip.sv` connects.

    With `CDSE_SIMULATION` defined, the wrapper also has the retire port that
    `rtl/cdse_system.sv` follows, and says when the CPU is `asleep`. Each is a frozen dataclass.
    """

    name: str
    title: str  # as its makers write it
    wrapper: str  # the name of that module
    isas: tuple[str, ...]  # the first is the default; each begins with its XLEN
    takes_misaligned: bool  # or else C moves such words a byte at a time
    line_bytes: int = 0  # of its caches; with them, it has a port `memory` in place of `instr`
    data_cache_bytes: int = 0
    writes_back: bool = False
    retires_at_once: int = 1
    # Its wrapper has `fault`: a trap (bit 1) or a bus error (bit 0) that firmware cannot see.
    reports_faults: bool = False
    has_interrupts: bool = True
    runs_linux: bool = False  # RV64 with an MMU; its wrapper then has `privilege` too
    shares_one_interrupt: bool = False  # all engines raise its machine external interrupt
    state_bits: int = 31 * 32  # a netlist that stores fewer has lost logic
    fixes: str = ""  # what we change in its RTL, for the results to record
    traps: Mapping[int, str] = MappingProxyType({})  # its own values of `mcause`
    keys: tuple[Parameter, ...] = (FETCH_WAIT_STATES, ICACHE_BYTES, CACHES)  # of a config
    # For custom instructions, from its side.
    offload_port: wiring.Signature = wiring.Signature({})
    takes_results_at_once: bool = False  # in the cycle after it offers an instruction
    slang_flags: tuple[str, ...] = ()
    after_reading: tuple[str, ...] = ()  # commands for Yosys
    # How long it takes against CV32E40X, which only orders the work.
    slowness: float = 1

    @abstractmethod
    def sources(self, isa: str, *, fixed: bool = True) -> Stage:
        """A stage that writes `cpu.sv`, with the wrapper. Only a test leaves the fixes out."""

    def parameters(self, isa: str, *, offloads: bool) -> dict[str, int]:
        """Those of the wrapper, but for its `BOOT_ADDRESS`."""
        return {}

    def with_settings(self, params: Params) -> "Cpu":
        """As its `keys` shape it."""
        return self

    def start_up(self, *, offloads: bool) -> dict[str, str]:
        """Macros for `firmware/c/start.S`."""
        return {}

    def hooks(self) -> str:
        """A header for `cdse_port.h`. Without one, it has no cache and needs no fence."""
        return ""

    def recoded(self, design: Design, code: bytes) -> bytes:
        """Linked instructions, with those of the engines as it needs them."""
        return code

    def refusal(self, coupling: Coupling) -> str | None:
        """Why an engine cannot be attached to it in this way, if so."""
        if coupling.offloads_instructions and not self.offload_port.members:
            return f"{self.title} has no port for custom instructions, which {coupling.name} needs"
        if coupling.has_guest and not self.has_interrupts:
            return f"{self.title} is given no interrupt, which {coupling.name} needs"
        return None

    def adapter(self, design: Design) -> Any:
        """A component with `offload_port` as its `cpu`, and CV-X-IF 1.0 as its `coprocessor`."""
        raise NotImplementedError

    def assume_offload_rules(
        self, monitor: "Monitor", cpu: "Port", inner: "Port", queue: Sequence[Any]
    ) -> None:
        """Tell a proof how the CPU behaves on `offload_port`.

        `inner` is the adapter's other side, and `queue` the instructions that await a result there.
        """
        raise NotImplementedError

    def bundle_notes(self) -> str:
        """Markdown for a bundle's README: how to connect `offload_port`, and what to beware of."""
        return ""

    def bundle_files(self) -> dict[str, str | bytes]:
        """What a chip needs in order to use `offload_port` as we do: patches and licences."""
        return {}


def xlen_of(isa: str) -> int:
    return int(isa.removeprefix("rv")[:2])


@dataclass(frozen=True)
class ConfiguredCpu:
    """A CPU with one instruction set, and with or without its port for custom instructions."""

    cpu: Cpu
    isa: str
    offloads: bool
    boot_address: int = BOOT_ADDRESS
    icache_bytes: int = 0

    @property
    def xlen(self) -> int:
        return xlen_of(self.isa)

    @property
    def wrapper(self) -> str:
        return icache.WRAPPER if self.icache_bytes else self.cpu.wrapper

    @property
    def parameters(self) -> dict[str, int]:
        cache = {"ICACHE_BYTES": self.icache_bytes} if self.icache_bytes else {}
        return self._own_parameters | cache

    @property
    def _own_parameters(self) -> dict[str, int]:
        own = self.cpu.parameters(self.isa, offloads=self.offloads)
        return own | {"BOOT_ADDRESS": self.boot_address}

    @property
    def state_bits(self) -> int:
        return self.cpu.state_bits + 8 * self.icache_bytes

    def sources(self, *, fixed: bool = True) -> Stage:
        plain, ports = (
            self.cpu.sources(self.isa, fixed=fixed),
            declared_ports(self.cpu.offload_port),
        )
        if not self.icache_bytes:
            return plain
        return icache.AddInstructionCache(
            plain, self.cpu.wrapper, (*self._own_parameters,), ports, self.cpu.reports_faults
        )

    def __str__(self) -> str:
        cache = f" with a cache of {self.icache_bytes} B" if self.icache_bytes else ""
        return f"{self.cpu.title} {self.isa}{' for custom instructions' * self.offloads}{cache}"
