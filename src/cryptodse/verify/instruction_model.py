"""Present stateless instructions as a core's commands, so that one bench serves both."""

import random
import struct

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape
from cryptodse.interfaces.design import InstructionModels
from cryptodse.interfaces.request import Request

OPERANDS = struct.Struct("<3I")  # a command's data: the instruction word, rs1 and rs2
_CORNERS = (0, 1, 0x8000_0000, 0xFFFF_FFFF)
_ROUNDS = 6


class InstructionModel(CoreModel):
    """The model of an instruction unit, with each instruction as a command."""

    def __init__(self, models: InstructionModels) -> None:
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
                rng.choice(_CORNERS) if shape[1] == "corner" else rng.getrandbits(32)
                for _ in range(2)
            )
            operation = Operation(name=instruction.name, code=0)
            commands.append(Command(operation, OPERANDS.pack(word, rs1, rs2), out_bytes=4))
        return commands

    def commands(self, algorithm: Algorithm, request: Request) -> None:
        return None

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        word, rs1, rs2 = OPERANDS.unpack(command.data)
        kind = "corner" if rs1 in _CORNERS and rs2 in _CORNERS else "random"
        result = self._models[command.operation.name][1](word, rs1, rs2)
        return (command.operation.name, kind), result.to_bytes(4, "little")
