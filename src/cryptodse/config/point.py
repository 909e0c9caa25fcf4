"""A design point: one value for every key that applies."""

from dataclasses import dataclass
from functools import cached_property

from cryptodse.config.keys import BYTES, NO_SYNTHESIS, OPERATING_SYSTEM, SYNTHESIS, SYSTEM
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import Coupling, Design, Engine, Primitive
from cryptodse.interfaces.params import Parameter, Params, UserFile
from cryptodse.stages.stage import digest


def parameters_of(
    primitive: Primitive, algorithm: Algorithm, coupling: Coupling
) -> tuple[Parameter, ...]:
    """Every key that applies, besides the algorithm and the coupling themselves."""
    own = coupling.parameters(primitive, algorithm)
    return (
        BYTES,
        *algorithm.parameters,
        *own,
        *SYSTEM,
        *OPERATING_SYSTEM * coupling.has_core,
        *SYNTHESIS,
    )


@dataclass(frozen=True)
class Point:
    params: Params
    primitive: Primitive
    algorithm: Algorithm
    coupling: Coupling

    @cached_property
    def chosen(self) -> Params:
        """The params that differ from their defaults."""
        declared = parameters_of(self.primitive, self.algorithm, self.coupling)
        defaults = {parameter.key: parameter.default for parameter in declared}
        return Params({k: v for k, v in self.params.items() if v != defaults.get(k)})

    @cached_property
    def id(self) -> str:
        """Leaves the defaults out, so that a key added later does not change it."""
        named = {k: v.digest if isinstance(v, UserFile) else v for k, v in self.chosen.items()}
        return digest(named)[:12]

    @cached_property
    def workload(self) -> Params:
        return self._under("workload.")

    @cached_property
    def conditions(self) -> Params:
        """What a point shares with its baseline."""
        return self._under("workload.", *(each.key for each in SYSTEM), "synthesis.")

    @cached_property
    def design(self) -> Design:
        declared = self.coupling.parameters(self.primitive, self.algorithm)
        own = Params({p.key: self.params[p.key] for p in declared if p.key in self.params})
        return Design((Engine(self.primitive, self.coupling, own),), self.params["system.isa"])

    @property
    def target(self) -> str | None:
        target = self.params["synthesis.target"]
        return None if target == NO_SYNTHESIS else target

    @property
    def routes_cpu(self) -> bool:
        """A mailbox's CPU is part of what the design adds, so it is always routed."""
        return self.params.get("synthesis.route_cpu", False) or self.coupling.has_guest

    def _under(self, *prefixes: str) -> Params:
        return Params({k: v for k, v in self.params.items() if k.startswith(prefixes)})
