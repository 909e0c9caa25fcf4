"""A user's core that meets the stream contract."""

import random
from collections.abc import Mapping
from dataclasses import dataclass

from amaranth import Module, Signal

from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, Algorithm, InputError
from cryptodse.interfaces.core import COMMAND, Command, Core, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape, random_bytes
from cryptodse.interfaces.design import BUS_BITS, Coupling, Primitive, Sources
from cryptodse.interfaces.params import Params
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.lengths import class_of
from cryptodse.resources import read_files
from cryptodse.user.primitive import C_FOLDER, OwnPrimitive
from cryptodse.user.rtl import Role, Rtl


def stream_roles(width: int) -> list[Role]:
    roles = [Role("clock", "input"), Role("reset", "input")]
    for name, bits in (("cmd", COMMAND.size), ("i", width), ("o", width)):
        there, back = ("output", "input") if name == "o" else ("input", "output")
        roles += [Role(f"{name}_valid", there), Role(f"{name}_ready", back)]
        roles.append(Role(f"{name}_payload", there, bits))
    return roles


class _ImportedCore(Core):
    def __init__(self, rtl: Rtl, *, latency: int, width: int) -> None:
        self._rtl = rtl
        super().__init__(latency=latency + 1, width=width)  # its reset lasts a cycle longer

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cmd_ready, i_ready, o_valid = Signal(), Signal(), Signal()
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

    It hashes a whole message in each command, or else has all the commands of `like`.
    """

    latency: int
    width: int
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
        return self.like.operations(self._as_ours(params)) if self.like else (*self._hashes,)

    def model(self, params: Params) -> CoreModel:
        return self.like.model(self._as_ours(params)) if self.like else _OneShot(self._hashes)

    def driver(self, params: Params) -> Sources:
        if self.like:
            return self.like.driver(self._as_ours(params))
        descriptors = "".join(each.descriptor(op.code) for op, each in self._hashes.items())
        return self.api(descriptors) | read_files(C_FOLDER, "stream_driver.c")

    @property
    def _hashes(self) -> dict[Operation, Hash]:
        hashes = (each for each in self.held if isinstance(each, Hash))
        return {Operation(name=each.name, code=code): each for code, each in enumerate(hashes)}

    def _as_ours(self, params: Params) -> Params:
        assert self.like
        usual = {each.key: each.default for each in self.like.core_parameters(self.held[0])}
        own = {CORE_ALGORITHMS.key: params[CORE_ALGORITHMS], BUS_BITS.key: self.width}
        return Params({key: value for key, value in (usual | own).items() if value is not None})


class _OneShot(CoreModel):
    def __init__(self, hashes: Mapping[Operation, Hash]) -> None:
        self._hashes = hashes
        self._operations = {operation.name: operation for operation in hashes}

    @property
    def shapes(self) -> list[Shape]:
        return [
            (op.name, name) for op, each in self._hashes.items() for name in each.length_classes
        ]

    def _command(self, operation: Operation, size: int, rng: random.Random) -> Command:
        each = self._hashes[operation]
        out_bytes = each.digest_bytes or rng.randrange(8, 2 * each.block_bytes)
        return Command(operation, random_bytes(rng, size), out_bytes, last=True)

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        operation = self._operations[shape[0]]
        sizes = self._hashes[operation].length_classes[shape[1]]
        return [self._command(operation, rng.choice(sizes), rng)]

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        return [self._command(rng.choice([*self._hashes]), size, rng)]

    def commands(self, algorithm: Algorithm, request: HashRequest) -> list[Command]:
        operation = self._operations[algorithm.name]
        out_bytes = self._hashes[operation].output_bytes(request)
        return [Command(operation, request.data, out_bytes, last=True)]

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        each = self._hashes[command.operation]
        length = class_of(len(command.data), each.length_classes)
        return (each.name, length), each.digest(command.data, command.out_bytes)
