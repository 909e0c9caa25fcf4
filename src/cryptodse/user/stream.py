"""A user's core that meets the stream contract."""

from dataclasses import dataclass

from amaranth import Module, Signal

from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, Algorithm, InputError
from cryptodse.interfaces.core import COMMAND, Core, Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import BUS_BITS, Coupling, Primitive, Sources
from cryptodse.interfaces.params import Params
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.user.commands.command_set import CommandSet
from cryptodse.user.primitive import OwnPrimitive
from cryptodse.user.rtl import Role, Rtl


def stream_roles(width: int) -> list[Role]:
    roles = [Role("clock", "input"), Role("reset", "input")]
    for name, bits in (("cmd", COMMAND.size), ("i", width), ("o", width)):
        there, back = ("output", "input") if name == "o" else ("input", "output")
        roles += [Role(f"{name}_valid", there), Role(f"{name}_ready", back)]
        roles.append(Role(f"{name}_payload", there, bits))
    return roles


class _ImportedCore(Core):
    """A user's RTL as a core. It moves no beat until its own, later reset has ended."""

    def __init__(self, rtl: Rtl, *, latency: int, width: int) -> None:
        self._rtl = rtl
        super().__init__(latency=latency + 1, width=width)  # its reset lasts a cycle longer

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cmd_ready = Signal()
        i_ready = Signal()
        o_valid = Signal()
        alive = self._rtl.instantiate(
            m,
            cmd_valid=self.cmd.valid,
            cmd_ready=cmd_ready,
            cmd_payload=self.cmd.payload.as_value(),
            i_valid=self.i.valid,
            i_ready=i_ready,
            i_payload=self.i.payload,
            o_valid=o_valid,
            o_ready=self.o.ready,
            o_payload=self.o.payload,
        )
        m.d.comb += [
            self.cmd.ready.eq(cmd_ready & alive),
            self.i.ready.eq(i_ready & alive),
            self.o.valid.eq(o_valid & alive),
        ]
        return m


@dataclass(frozen=True)
class OwnStream(OwnPrimitive):
    """A user's core on our streams.

    It has one of our simple sets of `commands`, or all those of the built-in primitive `like`.
    """

    latency: int
    width: int
    commands: CommandSet | None
    like: Primitive | None

    @property
    def takes_parts(self) -> bool:
        """An AEAD in parts needs commands in orders that the contract does not promise."""
        has_aead = any(isinstance(each, Keyed) and each.rules.kind == "aead" for each in self.held)
        return self.like is not None and not has_aead

    def coupled(self, coupling: Coupling) -> Coupling | None:
        return coupling if coupling.has_core else None

    def check(self, params: Params, algorithm: Algorithm) -> None:
        super().check(params, algorithm)
        if (bits := params[BUS_BITS]) < self.width:
            raise InputError(BUS_BITS, f"{self.label} has {self.width}-bit streams, not {bits}")

    def core(self, params: Params) -> Core:
        return _ImportedCore(self.rtl, latency=self.latency, width=self.width)

    def operations(self, params: Params) -> tuple[Operation, ...]:
        if self.commands:
            return self.commands.operations
        return self._built_in.operations(self._as_ours(params))

    def model(self, params: Params) -> CoreModel:
        if self.commands:
            return self.commands.model()
        return self._built_in.model(self._as_ours(params))

    def driver(self, params: Params) -> Sources:
        if self.commands:
            return self.public_header() | self.commands.driver()
        return self._built_in.driver(self._as_ours(params))

    @property
    def _built_in(self) -> Primitive:
        assert self.like
        return self.like

    def _as_ours(self, params: Params) -> Params:
        usual = {each.key: each.default for each in self._built_in.core_parameters(self.held[0])}
        own = {CORE_ALGORITHMS.key: params[CORE_ALGORITHMS], BUS_BITS.key: self.width}
        return Params({key: value for key, value in (usual | own).items() if value is not None})
