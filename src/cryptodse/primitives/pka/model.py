"""The public-key core's reference model: Python's integers, and PyCryptodome's curves."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape
from cryptodse.primitives.pka import operands
from cryptodse.primitives.pka import operations as ops
from cryptodse.primitives.pka.curves import CURVES, Curve
from cryptodse.primitives.pka.microcode.rsa import EXPONENT_BITS, USUAL_EXPONENT
from cryptodse.primitives.pka.schemes import points
from cryptodse.primitives.pka.schemes.scheme import Scheme, from_little, little
from cryptodse.primitives.pka.schemes.x25519 import x25519

_ITS_NUMBERS = "its numbers"  # the only length that an operation has


@dataclass(frozen=True)
class _Function:
    """An operation on numbers of `bits`: how to draw its inputs, and what it gives."""

    bits: int
    draw: Callable[[random.Random], Sequence[int]]
    compute: Callable[..., Sequence[int]]

    def output_for(self, data: bytes) -> bytes:
        size = self.bits // 8
        return little(size, *self.compute(*from_little(size, data)))


def _ladder(scalar: int, u: int) -> Sequence[int]:
    return from_little(32, x25519(little(32, scalar), little(32, u)))


def _keygen(curve: Curve, private_key: int) -> Sequence[int]:
    return points.coordinates(points.generator(curve) * private_key)


def _derive(curve: Curve, private_key: int, x: int, y: int) -> Sequence[int]:
    peer = points.point_at(curve, x, y)
    return (0, 0) if peer is None else (int((peer * private_key).x), 1)


def _verify(curve: Curve, r: int, s: int, digest: int, x: int, y: int) -> Sequence[int]:
    key = points.point_at(curve, x, y)
    return (0, 0) if key is None else (1, points.verifies(curve, r, s, digest, key))


def _private(
    half: int, low: int, high: int, q: int, dq: int, p: int, dp: int, q_inverse: int
) -> Sequence[int]:
    """RFC 8017, section 5.1.2, which needs no real primes."""
    message = high << half | low
    modulo_p, modulo_q = pow(message, dp, p), pow(message, dq, q)
    signature = modulo_q + q * ((modulo_p - modulo_q) * q_inverse % p)
    return signature % (1 << half), signature >> half


def _general(bits: int, n: int, s: int, exponent: int) -> Sequence[int]:
    return [pow(s, exponent >> bits - EXPONENT_BITS, n)]


def _functions() -> dict[Operation, _Function]:
    functions = {ops.LADDER: _Function(256, operands.for_ladder, _ladder)}
    for curve in CURVES:
        for table, draw, compute in (
            (ops.KEYGEN, operands.for_keygen, _keygen),
            (ops.DERIVE, operands.for_derive, _derive),
            (ops.SIGN, operands.for_sign, points.signature_of),
            (ops.VERIFY, operands.for_verify, _verify),
        ):
            functions[table[curve.bits]] = _Function(
                curve.bits, partial(draw, curve), partial(compute, curve)
            )
    for bits in ops.RSA_BITS:
        half = bits // 2
        functions |= {
            ops.RSA_PRIVATE[bits]: _Function(
                half, partial(operands.for_private, half), partial(_private, half)
            ),
            ops.RSA_USUAL[bits]: _Function(
                bits, partial(operands.for_usual, bits), lambda n, s: [pow(s, USUAL_EXPONENT, n)]
            ),
            ops.RSA_GENERAL[bits]: _Function(
                bits, partial(operands.for_general, bits), partial(_general, bits)
            ),
        }
    return functions


_FUNCTIONS = _functions()


def drawn_command(operation: Operation, rng: random.Random) -> Command:
    function = _FUNCTIONS[operation]
    data = little(function.bits // 8, *function.draw(rng))
    return Command(operation, data, len(function.output_for(data)))


def output_of(command: Command) -> bytes:
    return _FUNCTIONS[command.operation].output_for(command.data)


class PkaModel(CoreModel):
    """Each command stands alone, since the core keeps nothing between two."""

    def __init__(self, operations: Sequence[Operation]) -> None:
        self._operations = {each.name: each for each in operations}

    @property
    def shapes(self) -> list[Shape]:
        return [(name, _ITS_NUMBERS) for name in self._operations]

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        return [drawn_command(self._operations[shape[0]], random.Random(rng.getrandbits(32)))]

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        return (command.operation.name, _ITS_NUMBERS), output_of(command)

    def commands(self, algorithm: Algorithm, request: Any) -> list[Command] | None:
        assert isinstance(algorithm, Scheme)
        command = algorithm.command(request)
        return [command] if command else None

    def answer(self, algorithm: Algorithm, request: Any, output: bytes) -> bytes:
        """A status other than the right one takes the output's place, and so fails the case."""
        assert isinstance(algorithm, Scheme)
        status, answer = algorithm.answer(request, output)
        return answer if status == algorithm.status_of(request) else status.name.encode()

    def input_sizes(self) -> dict[Operation, tuple[int, ...]]:
        rng = random.Random(0)
        return {each: (len(drawn_command(each, rng).data),) for each in self._operations.values()}

    def unfinishable(self) -> Command:
        return Command(next(iter(self._operations.values())), bytes(4), out_bytes=4)
