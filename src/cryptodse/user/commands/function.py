"""The commands of a core for a function: one for each operand, and the last gets the result."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, PublicInput, Shape, random_bytes
from cryptodse.interfaces.design import Sources
from cryptodse.interfaces.request import Request
from cryptodse.kinds.function.algorithm import Function
from cryptodse.user.commands.command_set import CommandSet


@dataclass(frozen=True)
class FunctionCommands(CommandSet):
    """An operation's code is its operand's place."""

    function: Function

    @property
    def operations(self) -> tuple[Operation, ...]:
        operands = enumerate(self.function.operands)
        return tuple(Operation(name=f"operand-{each.name}", code=code) for code, each in operands)

    def model(self) -> CoreModel:
        return _FunctionModel(self.function, self.operations)

    def driver(self) -> Sources:
        function = self.function
        *earlier, (last, name, size) = zip(
            self.operations, function.input_names or ["out"], function.operand_sizes, strict=True
        )
        lines = [
            f"TRY(engine_run((engine_op){{.code = {op.code}}}, 0, {name}, {size}, NULL, 0));"
            for op, name, size in earlier
        ]
        arguments = f"1, {name}, {size}, out, {function.output_bytes}"
        lines.append(f"return engine_run((engine_op){{.code = {last.code}}}, {arguments});")
        body = "".join(f"    {line}\n" for line in lines)
        includes = '#include "engine.h"\n#include "try.h"\n'
        return {"driver.c": f"{includes}\n{function.prototype}\n{{\n{body}}}\n"}


class _FunctionModel(CoreModel):
    def __init__(self, function: Function, operations: Sequence[Operation]) -> None:
        self._function, self._operations = function, operations
        self._operands = [b""] * len(operations)

    @property
    def shapes(self) -> list[Shape]:
        return [(operation.name, "whole") for operation in self._operations]

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        """Some operands are all zeros or all ones, which give no carry or the longest."""
        drawn = []
        for size in self._function.operand_sizes:
            usual = random_bytes(rng, size)
            drawn.append(rng.choice([*[usual] * 4, bytes(size), b"\xff" * size]))
        return self._commands(self._function.make_legal(*drawn))

    def with_secrets(self, job: Sequence[Command], secret: random.Random) -> list[Command]:
        drawn = (
            command.data if operand.is_public else secret.randbytes(operand.size)
            for command, operand in zip(job, self._function.operands, strict=True)
        )
        return self._commands(self._function.make_legal(*drawn))

    def public_input(self) -> PublicInput | None:
        pairs = zip(self._operations, self._function.operands, strict=True)
        public = tuple(operation for operation, operand in pairs if operand.is_public)
        return PublicInput(public, None) if public else None

    def commands(self, algorithm: Algorithm, request: Request) -> list[Command]:
        return self._commands(self._function.operands_of(request))

    def _commands(self, operands: Sequence[bytes]) -> list[Command]:
        *earlier, last = zip(self._operations, operands, strict=True)
        final = Command(*last, self._function.output_bytes, last=True)
        return [*(Command(*each) for each in earlier), final]

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        self._operands[command.operation.code] = command.data
        result = self._function.compute(*self._operands) if command.last else b""
        return (command.operation.name, "whole"), result
