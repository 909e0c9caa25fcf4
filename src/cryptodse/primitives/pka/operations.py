"""The core's commands, and the program of each."""

from collections.abc import Callable, Collection
from functools import cache

from cryptodse.interfaces.core import Operation
from cryptodse.primitives.pka.curves import CURVES
from cryptodse.primitives.pka.microcode.rsa import RsaPrivate, RsaPublic
from cryptodse.primitives.pka.microcode.steps import Program
from cryptodse.primitives.pka.microcode.weierstrass import Weierstrass
from cryptodse.primitives.pka.microcode.workspace import Workspace
from cryptodse.primitives.pka.microcode.x25519 import X25519

RSA_BITS = (1024, 2048, 3072, 4096)


def _operations(name: str, code: int, sizes: Collection[int]) -> dict[int, Operation]:
    return {
        bits: Operation(name=name.format(bits), code=code + 4 * place)
        for place, bits in enumerate(sizes)
    }


_CURVE_BITS = [curve.bits for curve in CURVES]
LADDER = Operation(name="x25519", code=1)
# Each by the bits of its curve or its key.
KEYGEN = _operations("p{}-keygen", 8, _CURVE_BITS)
DERIVE = _operations("p{}-derive", 9, _CURVE_BITS)
SIGN = _operations("p{}-sign", 10, _CURVE_BITS)
VERIFY = _operations("p{}-verify", 11, _CURVE_BITS)
RSA_PRIVATE = _operations("rsa-{}-private", 16, RSA_BITS)
RSA_USUAL = _operations("rsa-{}-65537", 17, RSA_BITS)
RSA_GENERAL = _operations("rsa-{}-public", 18, RSA_BITS)


@cache
def programs_of(operations: tuple[Operation, ...], *, on_cpu: bool) -> dict[Operation, Program]:
    """Those of one curve, or of one size of public key, share routines and registers."""
    programs: dict[Operation, Program] = {}

    def record(space: Workspace, functions: dict[Operation, Callable[[], None]]) -> None:
        routines = {op: space.routine(each) for op, each in functions.items() if op in operations}
        programs.update({op: Program(each, space.memory_bits) for op, each in routines.items()})

    ladder = X25519(on_cpu=on_cpu)
    record(ladder.space, {LADDER: ladder.multiply})
    for curve in CURVES:
        code, bits = Weierstrass(curve, on_cpu=on_cpu), curve.bits
        record(
            code.space,
            {
                KEYGEN[bits]: code.keygen,
                DERIVE[bits]: code.derive,
                SIGN[bits]: code.sign,
                VERIFY[bits]: code.verify,
            },
        )
    for bits in RSA_BITS:
        private, public = RsaPrivate(bits, on_cpu=on_cpu), RsaPublic(bits, on_cpu=on_cpu)
        record(private.space, {RSA_PRIVATE[bits]: private.private})
        record(public.space, {RSA_USUAL[bits]: public.usual, RSA_GENERAL[bits]: public.general})
    return programs
