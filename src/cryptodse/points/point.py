"""A design point: one value for every key that applies."""

from dataclasses import dataclass, field
from functools import cached_property

from cryptodse.cpus.choice import CPU, DEFAULT_CPU, ISA
from cryptodse.cpus.cpu import xlen_of
from cryptodse.cpus.memory import FETCH_WAIT_STATES, ICACHE_BYTES
from cryptodse.files import UserFile
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import XLEN, Design, Engine, Host
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.system import OPTIMISATION, OS_KERNEL
from cryptodse.interfaces.workload import TRACE_KEY
from cryptodse.points.layout import Layout, Slot
from cryptodse.stages.stage import digest
from cryptodse.synth.targets import NO_SYNTHESIS, TARGET
from cryptodse.user.cpu import OwnCpu
from cryptodse.user.primitive import OwnPrimitive
from cryptodse.user.program import Program


@dataclass(frozen=True)
class Point:
    """One design, with one workload, under one set of conditions."""

    params: Params
    layout: Layout = field(compare=False)

    @cached_property
    def algorithm(self) -> Algorithm:
        assert isinstance(self.layout.workload, Algorithm)
        (engine,) = self.busy_engines
        return engine.primitive.as_built(self.layout.workload, engine.params)

    @property
    def program(self) -> Program | None:
        return self.layout.workload if isinstance(self.layout.workload, Program) else None

    @cached_property
    def chosen(self) -> Params:
        """The params that differ from their defaults."""
        declared = ((key, each.parameter) for key, each in self.layout.declared.items())
        defaults = {key: parameter.default for key, parameter in declared if parameter.settled}
        defaults[CPU.key] = CPU.default
        return Params({k: v for k, v in self.params.items() if v != defaults.get(k)})

    @cached_property
    def origins(self) -> list[str]:
        """A hash for each core, program or CPU that the user's own files define."""
        primitives = (slot.primitive for slot in self.layout.slots)
        cores = [each.origin for each in primitives if isinstance(each, OwnPrimitive)]
        cpus = [self.layout.cpu.origin] if isinstance(self.layout.cpu, OwnCpu) else []
        return [*cores, *([self.program.origin] if self.program else []), *cpus]

    @cached_property
    def id(self) -> str:
        """Leaves the defaults out, so that a key added later does not change it."""
        named = {k: v.digest if isinstance(v, UserFile) else v for k, v in self.chosen.items()}
        named.pop(TRACE_KEY, None)  # its origin is the same however the file was saved
        return digest([named, self.origins] if self.origins else named)[:12]

    @cached_property
    def workload(self) -> Params:
        return self._under("workload.")

    @cached_property
    def conditions(self) -> Params:
        """What a point shares with its baseline."""
        system = (each.key for each in (CPU, *self.layout.system, OS_KERNEL, OPTIMISATION))
        return self._under("workload.", *system, "synthesis.")

    @cached_property
    def design(self) -> Design:
        cpu = self.layout.cpu.with_settings(self.params)
        has_flash = bool(self.params[FETCH_WAIT_STATES])
        host = Host(None if cpu == DEFAULT_CPU else cpu, has_flash, self.params[ICACHE_BYTES])
        return Design(tuple(map(self.engine_in, self.layout.slots)), self.params[ISA], host)

    def engine_in(self, slot: Slot) -> Engine:
        keys = ((each.key, slot.key_of(each.key)) for each in slot.parameters)
        own = Params({key: self.params[full] for key, full in keys if full in self.params})
        if (xlen := xlen_of(self.params[ISA])) != XLEN.default:
            own = own.updated({XLEN: xlen})
        return Engine(slot.primitive, slot.coupling, own)

    @property
    def busy_engines(self) -> list[Engine]:
        """Those that the workload uses."""
        return [self.engine_in(slot) for slot in self.layout.slots if slot.uses]

    @property
    def target(self) -> str | None:
        target = self.params[TARGET]
        return None if target == NO_SYNTHESIS else target

    def _under(self, *prefixes: str) -> Params:
        return Params({k: v for k, v in self.params.items() if k.startswith(prefixes)})
