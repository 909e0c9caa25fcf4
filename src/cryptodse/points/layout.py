"""What a design is made of, which decides the keys that apply to it."""

from dataclasses import dataclass, replace
from functools import cached_property

from cryptodse.couplings.software import Software
from cryptodse.cpus.choice import CPU, DEFAULT_CPU, keys_of
from cryptodse.cpus.cpu import Cpu
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import BUS, BUS_BITS, Coupling, Primitive
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.system import (
    BUS_LOAD,
    CLOCK_MHZ,
    ENTROPY,
    LINUX,
    OPTIMISATION,
    OS_CALL_CYCLES,
    OS_CHUNK_BYTES,
    OS_CHUNK_CYCLES,
    OS_COPY,
    OS_KERNEL,
    WAIT_STATES,
)
from cryptodse.interfaces.workload import (
    ALGORITHM_SEEDS,
    BUILD,
    OWN_BUILD,
    SEEDS,
    SEEDS_ON_REQUEST,
    TRACE_KEY,
)
from cryptodse.linux.rules import as_under_linux, interface_key
from cryptodse.user.primitive import user_core_name
from cryptodse.user.program import Program
from cryptodse.user.trace import Trace

CORE_NAME = "core.name"
SYSTEM = (WAIT_STATES, BUS_LOAD, CLOCK_MHZ)
OPERATING_SYSTEM = (OS_CHUNK_BYTES, OS_COPY, OS_CALL_CYCLES, OS_CHUNK_CYCLES)
_SHARED_KEYS = (BUS.key, BUS_BITS.key)  # an engine asks for them, but a design has one value


@dataclass(frozen=True)
class Slot:
    """One engine. Among several, its keys have a `prefix`.

    The workload `uses` these algorithms. The slot `helps` an algorithm of another with those.
    """

    family: Primitive
    primitive: Primitive
    coupling: Coupling
    uses: tuple[Algorithm, ...]
    prefix: str = ""
    helps: tuple[Algorithm, ...] = ()

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        lead, *_ = *self.uses, *self.helps, *self.primitive.algorithms
        return tuple(map(self._holding_all, self.coupling.parameters(self.primitive, lead)))

    def key_of(self, key: str) -> str:
        return key if key in _SHARED_KEYS else self.prefix + key

    def spellings(self, key: str) -> tuple[str, ...]:
        """How a config may set it: for this engine, or for every engine."""
        return (key,) if key in _SHARED_KEYS else (f"engines.{self.primitive.name}.{key}", key)

    def _holding_all(self, parameter: Parameter) -> Parameter:
        if parameter.kind != "set" or not isinstance(parameter.default, tuple):
            return parameter
        wanted = {*parameter.default, *(each.runs_on for each in self.uses)}
        return replace(parameter, default=tuple(str(c) for c in parameter.choices if c in wanted))


@dataclass(frozen=True)
class Declared:
    """A key that applies to a layout, with the names under which a config may set it."""

    parameter: Parameter
    spellings: tuple[str, ...]
    slot: Slot | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """A workload, its engines and its CPU. `synthesis` holds the keys of the back ends."""

    workload: Algorithm | Program
    slots: tuple[Slot, ...]
    synthesis: tuple[Parameter, ...]
    cpu: Cpu = DEFAULT_CPU
    runs_linux: bool = False

    @cached_property
    def system(self) -> tuple[Parameter, ...]:
        """The keys of the chip around the engines, but for the CPU's name."""
        if any(slot.primitive.has_noise_source for slot in self.slots):
            return *keys_of(self.cpu), *SYSTEM, ENTROPY
        return *keys_of(self.cpu), *SYSTEM

    @cached_property
    def fixed(self) -> dict[str, str]:
        """The params that name it."""
        kind = "algorithm" if isinstance(self.workload, Algorithm) else "program"
        names = {f"workload.{kind}": self.workload.name}
        if isinstance(self.workload, Trace) and self.workload.file:
            names[TRACE_KEY] = self.workload.file
        if not self.slots:
            names["coupling"] = Software.name
        for slot in self.slots:
            names[slot.key_of("coupling")] = slot.coupling.name
            if name := user_core_name(slot.primitive):
                names[slot.key_of(CORE_NAME)] = name
        if isinstance(self.workload, Program) and self.workload.is_own_build:
            names[BUILD.key] = OWN_BUILD
        names[CPU.key] = self.cpu.name
        if self.runs_linux:
            names[OS_KERNEL.key] = LINUX
        return names

    @cached_property
    def declared(self) -> dict[str, Declared]:
        """Every other key that applies."""
        if isinstance(self.workload, Algorithm):
            first = (self.workload.size_parameter, *self.workload.parameters)
            first += (ALGORITHM_SEEDS if self.workload.time_varies else SEEDS_ON_REQUEST,)
        else:
            first = (SEEDS,)
        has_sources = not isinstance(self.workload, Algorithm | Trace)
        last = (*self._keys_of_os, *([OPTIMISATION] if has_sources else []))
        declared = {each.key: Declared(each, (each.key,)) for each in first}
        for slot in self.slots:
            for each in slot.parameters:
                own = as_under_linux(each, slot.coupling, slot.uses) if self.runs_linux else each
                declared[slot.key_of(each.key)] = Declared(own, slot.spellings(each.key), slot)
        shared = (*self.system, *last, *self.synthesis)
        return declared | {each.key: Declared(each, (each.key,)) for each in shared}

    @property
    def _keys_of_os(self) -> tuple[Parameter, ...]:
        """A real kernel leaves nothing to assume."""
        on_cores = [each for slot in self.slots if slot.coupling.has_core for each in slot.uses]
        if not on_cores:
            return ()
        if not isinstance(self.workload, Algorithm):
            return (interface_key(on_cores),) if self.runs_linux else ()
        return (interface_key(on_cores), OS_CHUNK_BYTES) if self.runs_linux else OPERATING_SYSTEM
