"""Present a unit's instructions as a core's commands, so that one bench serves both."""

import random
import struct

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape
from cryptodse.interfaces.design import InstructionModels
from cryptodse.interfaces.request import Request

# A command's data: the instruction word, rs1 and rs2. It depends on the bytes of the result.
_OPERANDS = {4: struct.Struct("<3I"), 8: struct.Struct("<I2Q")}
_ROUNDS = 6


def operands_of(command: Command) -> tuple[int, int, int]:
    return _OPERANDS[command.out_bytes].unpack(command.data)


class InstructionModel(CoreModel):
    """The model of an instruction unit, with each instruction as a command."""

    def __init__(self, models: InstructionModels, bits: int = 32) -> None:
        self._bits, self._corners = bits, (0, 1, 1 << bits - 1, (1 << bits) - 1)
        self._models = {each.name: (each, model) for each, model in models.items()}

    @property
    def shapes(self) -> list[Shape]:
        return [(name, kind) for name in self._models for kind in ("corner", "random")]

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        instruction, _ = self._models[shape[0]]
        commands = []
        for _ in range(1 + rng.randrange(2 * _ROUNDS)):
            word = rng.getrandbits(32) & ~instruction.mask | instruction.match
            rs1, rs2 = (
                rng.choice(self._corners) if shape[1] == "corner" else rng.getrandbits(self._bits)
                for _ in range(2)
            )
            operation = Operation(name=instruction.name, code=0)
            size = self._bits // 8
            commands.append(
                Command(operation, _OPERANDS[size].pack(word, rs1, rs2), out_bytes=size)
            )
        return commands

    def commands(self, algorithm: Algorithm, request: Request) -> None:
        return None

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        word, rs1, rs2 = operands_of(command)
        kind = "corner" if rs1 in self._corners and rs2 in self._corners else "random"
        result = self._models[command.operation.name][1](word, rs1, rs2)
        return (command.operation.name, kind), result.to_bytes(command.out_bytes, "little")
