"""The commands of a hash core: each brings a whole message, and gets its digest."""

import random
from collections.abc import Mapping
from dataclasses import dataclass

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.c_source import header
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape, random_bytes
from cryptodse.interfaces.design import Sources
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.lengths import class_of
from cryptodse.resources import read_files
from cryptodse.user.commands.command_set import CommandSet
from cryptodse.user.primitive import C_FOLDER


@dataclass(frozen=True)
class HashCommands(CommandSet):
    """An operation's code is its algorithm's place in the list."""

    hashes: tuple[Hash, ...]

    @property
    def operations(self) -> tuple[Operation, ...]:
        return tuple(Operation(name=each.name, code=code) for code, each in enumerate(self.hashes))

    def model(self) -> CoreModel:
        return _HashModel(dict(zip(self.operations, self.hashes, strict=True)))

    def driver(self) -> Sources:
        descriptors = "".join(each.descriptor(code) for code, each in enumerate(self.hashes))
        return {"algorithms.h": header(descriptors), **read_files(C_FOLDER, "stream_driver.c")}


class _HashModel(CoreModel):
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
