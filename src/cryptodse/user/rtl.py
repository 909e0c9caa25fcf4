"""A user's RTL, as the config describes it. `read_rtl.py` turns it into a module of ours."""

from dataclasses import dataclass, field
from typing import Literal

from amaranth import ClockSignal, Instance, Module, Signal, Value

from cryptodse.user.python_code import PythonCode
from cryptodse.user.source_tree import SourceTree

READ_SECONDS = 300


@dataclass(frozen=True)
class Role:
    """A port as we need it.

    In the user's core, a `narrowable` input may have fewer bits and a `widenable` one more. The
    two then meet at their `aligned` end, and spare bits of the user's port are zero.
    """

    name: str
    direction: Literal["input", "output"]
    width: int = 1
    required: bool = True
    narrowable: bool = False
    widenable: bool = False
    aligned: Literal["low", "high"] = "low"
    feeds: str | None = None  # an input role that we derive from this output in the same cycle


@dataclass(frozen=True)
class Port:
    """The user's port for a role. `place` is where the config says so."""

    role: Role
    name: str
    inverted: bool = False
    place: str = field(default="", repr=False, compare=False)
    may_be_absent: bool = False  # and then, as an output, counts as zero


@dataclass(frozen=True)
class Tie:
    """A constant for an input that has no role."""

    name: str
    value: int
    place: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class Rtl:
    """A core's sources and top module, and what drives each of its ports."""

    name: str
    source: SourceTree | PythonCode
    top: str
    defines: tuple[tuple[str, str], ...]
    ports: tuple[Port, ...]
    ties: tuple[Tie, ...]
    read_seconds: int = READ_SECONDS
    place: str = field(default="", repr=False, compare=False)
    section: str = "cores"  # of the config

    @property
    def module(self) -> str:
        return f"cdse_own_{self.name.replace('-', '_')}"

    def has(self, role: str) -> bool:
        return any(port.role.name == role for port in self.ports)

    def instantiate(self, m: Module, **connections: Value) -> Signal:
        """Connect those roles that it has. Returns a signal that is low while it is in reset.

        Its reset comes from a register, since a coupling's own resets reach only registers.
        """
        alive = Signal(name="alive")
        m.d.sync += alive.eq(1)
        connections |= {"clock": ClockSignal(), "reset": ~alive}
        pins = [(p.role.direction[0], p.role.name, connections[p.role.name]) for p in self.ports]
        m.submodules.own = Instance(self.module, *pins)  # pyright: ignore[reportArgumentType]
        return alive
