"""What a CPU declares, and one configuration of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from amaranth.lib import wiring

from cryptodse.interfaces.memory_map import BOOT_ADDRESS
from cryptodse.stages.stage import Stage

if TYPE_CHECKING:
    from cryptodse.verify.formal.monitor import Monitor, Port

WRAPPER = "cdse_cpu"


@dataclass(frozen=True)
class Cpu(ABC):
    """A CPU, behind a wrapper with the ports that `rtl/cdse_chip.sv` connects.

    With `CDSE_SIMULATION` defined, the wrapper also has the retire port that
    `rtl/cdse_system.sv` follows, and says when the CPU is `asleep`.
    """

    name: ClassVar[str]
    title: ClassVar[str]  # as its makers write it
    version: ClassVar[str]
    commit: ClassVar[str]
    licence: ClassVar[str]  # its name
    isas: ClassVar[tuple[str, ...]]  # the first is the default; each begins with its XLEN
    takes_misaligned: ClassVar[bool]  # or else C moves such words a byte at a time
    needs_fences: ClassVar[bool]  # for its accesses to reach an engine in order
    state_bits: ClassVar[int]  # a netlist that stores fewer has lost logic
    fixes: ClassVar[str]  # what we change in its RTL, for the results to record
    traps: ClassVar[Mapping[int, str]]  # its own values of `mcause`
    offload_port: ClassVar[wiring.Signature]  # for custom instructions, from its side

    @abstractmethod
    def sources(self, *, fixed: bool = True) -> Stage:
        """A stage that writes `cpu.sv`, with the wrapper. Only a test leaves the fixes out."""

    @abstractmethod
    def parameters(self, isa: str, *, offloads: bool) -> dict[str, int]:
        """Those of the wrapper, but for its `BOOT_ADDRESS`."""

    @abstractmethod
    def adapter(self) -> Any:
        """A component with `offload_port` as its `cpu`, and CV-X-IF 1.0 as its `coprocessor`."""

    @abstractmethod
    def assume_offload_rules(
        self, monitor: "Monitor", cpu: "Port", inner: "Port", queue: Sequence[Any]
    ) -> None:
        """Tell a proof how the CPU behaves on `offload_port`.

        `inner` is the adapter's other side, and `queue` the instructions that await a result there.
        """

    @abstractmethod
    def bundle_notes(self) -> str:
        """Markdown for a bundle's README: how to connect `offload_port`, and what to beware of."""

    @abstractmethod
    def bundle_files(self) -> dict[str, str | bytes]:
        """What a chip needs in order to use `offload_port` as we do: patches and licences."""


@dataclass(frozen=True)
class ConfiguredCpu:
    """A CPU with one instruction set, and with or without its port for custom instructions."""

    cpu: Cpu
    isa: str
    offloads: bool
    boot_address: int = BOOT_ADDRESS

    @property
    def xlen(self) -> int:
        return int(self.isa.removeprefix("rv")[:2])

    @property
    def parameters(self) -> dict[str, int]:
        own = self.cpu.parameters(self.isa, offloads=self.offloads)
        return own | {"BOOT_ADDRESS": self.boot_address}

    def __str__(self) -> str:
        return f"CPU {self.isa}{' with CV-X-IF' if self.offloads else ''}"
