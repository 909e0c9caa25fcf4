"""A function of fixed operands, such as a permutation or a multiplication."""

import random
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from cryptodse.interfaces.algorithm import Algorithm, InputError, MailboxService
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Exercise
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.request import Request
from cryptodse.interfaces.workload import BYTES
from cryptodse.kinds.function.kind import FUNCTION
from cryptodse.vectors.cases import Case, Vector, VectorReader
from cryptodse.vectors.rsp import Record

RESULT = "result"
# Where a request to a mailbox has each operand.
_DESCRIPTOR_FIELDS = ("in", "iv", "aad")
MOST_OPERANDS = len(_DESCRIPTOR_FIELDS)


@dataclass(frozen=True)
class Operand:
    """One input of a function. Its value must not show in the time, unless it `is_public`."""

    name: str
    size: int
    is_public: bool = False


@dataclass(frozen=True)
class Function(Algorithm[Request], VectorReader):
    """An algorithm whose inputs and output have fixed sizes.

    C calls it as `int cdse_NAME(void *result, const void *first_operand, ...)`.

    Without `result_bytes` it has one operand, which the result replaces: `cdse_NAME(operand)`. A
    request's data is its operands, joined.
    """

    kind = FUNCTION

    operands: tuple[Operand, ...]
    result_bytes: int | None

    @abstractmethod
    def compute(self, *operands: bytes) -> bytes:
        """The reference."""

    @property
    def work(self) -> Literal["bits", "operations"]:
        return "operations"

    @property
    def has_secrets(self) -> bool:
        return not all(each.is_public for each in self.operands)

    @property
    def operand_sizes(self) -> list[int]:
        return [each.size for each in self.operands]

    @property
    def input_bytes(self) -> int:
        return sum(self.operand_sizes)

    @property
    def output_bytes(self) -> int:
        return self.result_bytes or self.input_bytes

    @property
    def size_parameter(self) -> Parameter[int]:
        return replace(BYTES, default=self.input_bytes, settled=False)

    @property
    def sample_sizes(self) -> tuple[int, ...]:
        return (self.input_bytes,)

    def check(self, params: Params) -> None:
        if (size := params[BYTES]) != self.input_bytes:
            rule = f"{self.name} takes exactly {self.input_bytes} bytes, not {size}"
            if len(self.operands) > 1:
                rule += ": " + ", then ".join(
                    f"{each.size} of {each.name}" for each in self.operands
                )
            raise InputError(BYTES, rule)

    def request(self, workload: Params, rng: random.Random) -> Request:
        return self.request_with_secrets(workload, rng, rng)

    def request_with_secrets(
        self, workload: Params, public: random.Random, secret: random.Random
    ) -> Request:
        drawn = [
            (public if each.is_public else secret).randbytes(each.size) for each in self.operands
        ]
        return Request(b"".join(self.make_legal(*drawn)))

    def make_legal(self, *operands: bytes) -> Sequence[bytes]:
        """Operands within the function's domain, made of any bytes."""
        return operands

    def request_from(self, data: bytes, options: Mapping[str, Any], settings: Params) -> Request:
        return Request(data)

    def operands_of(self, request: Request) -> list[bytes]:
        operands, rest = [], request.data
        for each in self.operands:
            operands.append(rest[: each.size])
            rest = rest[each.size :]
        return operands

    def reference(self, request: Request) -> bytes:
        return self.compute(*self.operands_of(request))

    def cases(self, records: Sequence[Record]) -> Iterable[Case]:
        """A record has each operand under its name, and the `result`."""
        for record in records:
            operands = (record.sized(each.name.lower(), each.size) for each in self.operands)
            yield Vector(
                record, Request(b"".join(operands)), record.sized(RESULT, self.output_bytes)
            )

    # The C.

    @property
    def symbol(self) -> str:
        return f"cdse_{c_name(self.name)}"

    @property
    def input_names(self) -> list[str]:
        """Those of its C arguments after `out`. A user's own names could be any C word."""
        return [f"in{n}" for n in range(len(self.operands))] if self.result_bytes else []

    @property
    def prototype(self) -> str:
        arguments = ["void *out", *(f"const void *{name}" for name in self.input_names)]
        return f"int {self.symbol}({', '.join(arguments)})"

    def mailbox_service(self, number: int) -> MailboxService:
        # Each buffer's field in the descriptor, with its argument's name and its size.
        buffers = {"out": ("out", self.output_bytes)}
        for field, name, each in zip(
            _DESCRIPTOR_FIELDS, self.input_names, self.operands, strict=False
        ):
            buffers[field] = (name, each.size)
        given = ", ".join(
            f".{f} = {name}, .{f}_bytes = {size}" for f, (name, size) in buffers.items()
        )
        checks = " && ".join(f"borrow(asked->{f}, {size})" for f, (_, size) in buffers.items())
        arguments = ", ".join(f"asked->{field}" for field in buffers)
        ask = f"ASK(CDSE_REQUEST_FUNCTION, {number}, {given})"
        target = f"serve_{self.symbol}"
        return MailboxService(
            host=f"{self.prototype}\n{{\n    return {ask};\n}}\n",
            guest=(
                f"{self.prototype};\n"
                f"static int {target}(const cdse_descriptor *asked)\n"
                f"{{\n    REQUIRE({checks});\n    return {self.symbol}({arguments});\n}}\n"
            ),
            target=target,
        )

    # The calls.

    def call_sequence(self, request: Request) -> CallSequence:
        return self._call(request)

    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        def exercise(name: str, misalign: int, over: int | None = None) -> Exercise:
            request = self.request(params, rng)
            return Exercise(name, self._call(request, misalign, over), self.reference(request))

        exercises = [exercise(f"{n} past alignment", n) for n in range(5)]
        for place, each in enumerate(self.operands):
            if each.size == self.result_bytes:
                exercises.append(exercise(f"the result over {each.name}", 0, place))
        return exercises

    def _call(self, request: Request, misalign: int = 0, over: int | None = None) -> CallSequence:
        """With `over`, the result replaces the operand in that place."""
        operands = self.operands_of(request)
        if self.result_bytes is None:
            over = 0
        result = Buffer(
            RESULT, self.output_bytes, b"" if over is None else operands[over], misalign=misalign
        )
        inputs = [
            result if place == over else Buffer.holding(each.name, data, misalign)
            for place, (each, data) in enumerate(zip(self.operands, operands, strict=True))
        ]
        arguments = (result, *inputs) if self.result_bytes else (result,)
        return CallSequence((Call(self.symbol, arguments),), (result,))
