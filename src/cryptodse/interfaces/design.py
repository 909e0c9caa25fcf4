"""What primitives and couplings declare, and the designs made of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal, get_args

from cryptodse.errors import UsageError
from cryptodse.interfaces.algorithm import Algorithm, holds
from cryptodse.interfaces.attachment import Attachment, Instruction
from cryptodse.interfaces.core import Core, Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.memory_map import window_of
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.registers import Registers

if TYPE_CHECKING:
    from cryptodse.cpus.cpu import Cpu

Sources = dict[str, str]
Bus = Literal["obi", "axi", "apb", "ahb"]
# Its choices are each primitive's.
FIRMWARE = Parameter(key="firmware", help="which implementation runs on the CPU", default="tuned")
BUS_BITS = Parameter(
    key="system.bus_bits",
    help="the width of the engine's bus, of the RAM and of the core's ports",
    choices=(32, 64, 128),
    default=32,
)
BUS = Parameter[Bus](
    key="system.bus",
    help="the bus that the engine is on, behind the bridges of its bundle",
    choices=get_args(Bus),
    default="obi",
)
# No config sets it, and an engine has it only beside a 64-bit CPU.
XLEN = Parameter(key="xlen", help="the bits of the CPU's registers", default=32)
# For each instruction, rd from the instruction word, rs1 and rs2.
InstructionModels = Mapping[Instruction, Callable[[int, int, int], int]]


@dataclass(frozen=True)
class Primitive(ABC):
    """A family of algorithms that share a core. Its files compile in a folder of their own.

    `helper` is the family of its algorithms' `helpers`. Where a design has no engine for that, its
    software is linked.
    """

    helper: "Primitive | None" = field(default=None, kw_only=True, repr=False)

    name: ClassVar[str]
    algorithms: ClassVar[tuple[Algorithm, ...]]
    firmwares: ClassVar[tuple[str, ...]] = ("portable", "tuned")
    isa_extensions: ClassVar[tuple[str, ...]] = ()  # whose intrinsics the `tight` firmware uses
    # Its `instruction_unit` never waits, and has operands as wide as the CPU's registers.
    has_native_unit: ClassVar[bool] = False
    unit_keeps_state: ClassVar[bool] = False
    takes_batches: ClassVar[bool] = False  # its driver can describe messages to a queue
    has_noise_source: ClassVar[bool] = False  # its core has the ports of `noise.py`

    @property
    def label(self) -> str:
        """What messages call its core."""
        return self.name

    @property
    def takes_parts(self) -> bool:
        """Whether its core takes a message in several calls, and not only whole."""
        return True

    def coupled(self, coupling: "Coupling") -> "Coupling | None":
        """The coupling as it attaches this primitive, or `None` if it cannot."""
        return coupling

    def calls_helper(self, params: Params) -> bool:
        return any(each.helpers for each in self.algorithms if holds(params, each))

    def as_built(self, algorithm: Algorithm, params: Params) -> Algorithm:
        """The algorithm, with any of these settings that change its right output."""
        return algorithm

    def check(self, params: Params, algorithm: Algorithm) -> None:  # noqa: B027
        """Raise `InputError` if it cannot do this algorithm with these settings."""

    @abstractmethod
    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        """The `core.*` keys, with the defaults for a workload of this algorithm."""

    def unit_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        """The keys that shape `instruction_unit`."""
        return ()

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return ()

    def core(self, params: Params) -> Core:
        raise UsageError(f"{self.name} has no core with streams")

    def model(self, params: Params) -> CoreModel:
        raise UsageError(f"{self.name} has no model of a core")

    def state_bits(self, params: Params) -> int:
        """Bits that the core must store. A netlist with fewer has lost logic."""
        return 0

    def driver(self, params: Params) -> Sources:
        """The C API on top of `engine.h`, which the coupling supplies."""
        raise UsageError(f"{self.name} has no driver for a core")

    def software(self, params: Params, *, isa: str, instructions: bool) -> Sources:
        """The C API with no core: plain software, or software using `instruction_unit`."""
        raise UsageError(f"{self.name} has no software implementation")

    def indexes_by_secrets(
        self, algorithm: Algorithm, params: Params, *, instructions: bool
    ) -> bool:
        """Whether that software looks tables up by key or data, which a cache would leak."""
        return False

    def instruction_unit(self, params: Params) -> Attachment:
        raise UsageError(f"{self.name} has no instructions for the tight coupling")

    def instruction_models(self, params: Params) -> InstructionModels:
        """The reference for each instruction of `instruction_unit`."""
        return {}


@dataclass(frozen=True)
class Coupling(ABC):
    """A way to attach a primitive to the CPU: its hardware, and the C that drives it."""

    name: ClassVar[str]
    summary: ClassVar[str]
    has_core: ClassVar[bool] = False
    has_hardware: ClassVar[bool] = True
    offloads_instructions: ClassVar[bool] = False
    has_guest: ClassVar[bool] = False  # a CPU of its own
    has_master: ClassVar[bool] = False
    has_registers: ClassVar[bool] = False
    has_foreign_registers: ClassVar[bool] = False  # those of a user's core
    firmware_keys: ClassVar[tuple[str, ...]] = ()  # its parameters that shape no hardware

    @abstractmethod
    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        """The keys that apply to an engine with this coupling."""

    @abstractmethod
    def hardware(self, engine: "Engine", slot: int) -> Attachment | None:
        """`slot` numbers a design's engines, and keeps their addresses and encodings apart."""

    @abstractmethod
    def firmware(self, engine: "Engine", slot: int, isa: str) -> Sources: ...

    def registers(self, engine: "Engine") -> Sequence[Registers]:
        return ()

    def instructions(self, engine: "Engine", slot: int) -> Sequence[Instruction]:
        return ()

    def guest_firmware(self, engine: "Engine", linked: Collection[str] | None) -> Sources:
        """`linked` names the host's functions, or is `None` if it may call any."""
        return {}

    def check(self, params: Params, algorithm: Algorithm) -> None:  # noqa: B027
        """Raise `InputError` if it cannot carry this algorithm with these settings."""

    def isa_extensions(self, engine: "Engine") -> tuple[str, ...]:
        return ()

    def indexes_by_secrets(self, engine: "Engine", algorithm: Algorithm) -> bool:
        return False


@dataclass(frozen=True)
class Engine:
    """A primitive, attached by a coupling, with the settings of both."""

    primitive: Primitive
    coupling: Coupling
    params: Params

    @property
    def bus_bits(self) -> int:
        return self.params[BUS_BITS]

    @property
    def has_native_unit(self) -> bool:
        is_tight = self.coupling.offloads_instructions and not self.coupling.has_core
        return is_tight and self.primitive.has_native_unit

    def __str__(self) -> str:
        return f"{self.primitive.label} {self.coupling.name}"


@dataclass(frozen=True)
class Host:
    """The CPU that runs the firmware, where `None` is the default one, and what it fetches from."""

    cpu: "Cpu | None" = None
    has_flash: bool = False
    icache_bytes: int = 0


@dataclass(frozen=True)
class Design:
    """A CPU and its engines."""

    engines: tuple[Engine, ...]
    isa: str = "rv32imc"
    host: Host = Host()

    @cached_property
    def hardware(self) -> "Design":
        """Equal for designs that differ only in their firmware."""

        def bare(engine: Engine) -> Engine:
            kept = {
                k: v for k, v in engine.params.items() if k not in engine.coupling.firmware_keys
            }
            return replace(engine, params=Params(kept))

        return replace(self, engines=tuple(map(bare, self.engines)))

    @property
    def bus_bits(self) -> int:
        return max((engine.bus_bits for engine in self.engines), default=32)

    @property
    def bus(self) -> Bus:
        """Every engine that has a bus port is on the same bus."""
        on_a_bus = (engine.params for engine in self.engines if BUS in engine.params)
        return next(on_a_bus, Params())[BUS]

    @property
    def guest(self) -> Engine | None:
        """The engine that has a CPU of its own."""
        return next((engine for engine in self.engines if engine.coupling.has_guest), None)

    @property
    def has_core(self) -> bool:
        return any(engine.coupling.has_core for engine in self.engines)

    @property
    def windows(self) -> dict[int, range]:
        """The addresses of each engine's registers, by slot."""
        couplings = enumerate(engine.coupling for engine in self.engines)
        return {
            slot: window_of(slot, foreign=coupling.has_foreign_registers)
            for slot, coupling in couplings
            if coupling.has_registers or coupling.has_foreign_registers
        }

    @property
    def has_noise_source(self) -> bool:
        return any(engine.primitive.has_noise_source for engine in self.engines)

    @property
    def has_master(self) -> bool:
        return any(engine.coupling.has_master for engine in self.engines)

    @property
    def offloads_instructions(self) -> bool:
        return any(engine.coupling.offloads_instructions for engine in self.engines)

    @property
    def instructions(self) -> list[Instruction]:
        """A standard one that several engines have comes once."""
        return self._instructions_of(self.engines)

    @property
    def stateful_instructions(self) -> list[Instruction]:
        return self._instructions_of(
            [e for e in self.engines if e.coupling.has_core or e.primitive.unit_keeps_state]
        )

    def _instructions_of(self, engines: Sequence[Engine]) -> list[Instruction]:
        lists = (each.coupling.instructions(each, self.engines.index(each)) for each in engines)
        return [*dict.fromkeys(instruction for each in lists for instruction in each)]

    @property
    def answers_at_once(self) -> bool:
        """Whether no instruction of its engines ever waits."""
        offloading = (each for each in self.engines if each.coupling.offloads_instructions)
        return all(each.has_native_unit for each in offloading)

    @property
    def operand_bits(self) -> int:
        return max((each.params[XLEN] for each in self.engines if each.has_native_unit), default=32)

    @property
    def has_hardware(self) -> bool:
        return any(engine.coupling.has_hardware for engine in self.engines)

    def __str__(self) -> str:
        engines = ", ".join(map(str, self.engines)) or "the CPU alone"
        return f"{engines} on {self.host.cpu.title}" if self.host.cpu else engines
