"""Say how an output differs from the reference's, and what that suggests."""

from collections.abc import Iterator

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.calls import Exercise
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.request import Request
from cryptodse.sim.memory_image import POISON
from cryptodse.user.block_cipher import OwnBlockCipher
from cryptodse.user.driven import OwnRegisterCore

_DIFFERS, _CAUSE = "the output differs from the reference", "Likely cause"
_WORD, _BLOCK = 4, 16
_ORDER = "check a block cipher's `byte_order`, or how the driver packs bytes into words"
_LATENCY = "check a register core's `read_latency`, and the addresses that its driver reads"


def wrong_output(algorithm: Algorithm, request: Request, output: bytes) -> str | None:
    """`None` if it is a right answer to the request."""
    if check := algorithm.output_check(request):
        return check(output)
    return mismatch(output, algorithm.reference(request), request.data)


def wrong_result(exercise: Exercise, output: bytes) -> str | None:
    if exercise.check:
        return exercise.check(output)
    return mismatch(output[: exercise.compared_bytes], exercise.expected)


def mismatch(actual: bytes, expected: bytes, given: bytes = b"") -> str | None:
    """`None` if they are equal. `given` is the input, if it is at hand."""
    if actual == expected:
        return None
    pairs = enumerate(zip(actual, expected, strict=False))
    first = next((n for n, (one, other) in pairs if one != other), None)
    if len(actual) != len(expected):
        agreement = "as far as both go" if first is None else f"up to byte {first}"
        return (
            f"the output has {len(actual)} bytes, and the reference {len(expected)}; "
            f"they agree {agreement}"
        )
    assert first is not None
    message = (
        f"{_DIFFERS} from byte {first}: "
        f"got {actual[first:][:16].hex()}, expected {expected[first:][:16].hex()}"
    )
    # In less than a word, any pattern may be chance.
    cause = next(_causes(actual, expected, given, first), None) if actual[_WORD - 1 :] else None
    return f"{message}. {_CAUSE}: {cause}" if cause else message


def _causes(actual: bytes, expected: bytes, given: bytes, first: int) -> Iterator[str]:
    """Each explanation that fits, the more telling first."""
    rest = actual[first:]
    which = f"from byte {first} on it" if first else "it"
    if set(rest) == {POISON} and len(rest) > 1:
        yield f"{which} was never written, and still has the buffer's filling of {POISON:#x}"
    if not any(actual):
        yield (
            "it is all zeros, as from a core that is held in reset, never started or read too "
            "early; check `reset_active`, `ports` and `read_latency`"
        )
    if len(given) >= _WORD and actual[: len(given)] == given[: len(actual)]:
        yield "the input passed through; check `ports`, and that `done` waits for the result"

    for size, where in ((len(expected), ""), (_BLOCK, " in each block")):
        if actual == _reversed(expected, 1, size):
            yield f"the bytes are reversed{where}; {_ORDER}"
        if actual == _reversed(expected, _WORD, size):
            yield f"the 32-bit words are in reverse order{where}; {_ORDER}"
    for size in (_WORD, 2 * _WORD):
        if actual == _reversed(expected, 1, size):
            yield f"the bytes are swapped in each {8 * size}-bit word; {_ORDER}"
    if actual == _reversed(expected, _WORD, 2 * _WORD):
        yield f"the words are swapped in pairs; {_ORDER}"
    if actual == bytes(byte ^ 0xFF for byte in expected):
        yield "every bit is inverted; check for a `!` under `ports`, or a missing final XOR"

    if len(actual) >= 2 * _WORD:
        if actual[_WORD:] == expected[:-_WORD]:
            yield f"it is shifted, each word coming one place late; {_LATENCY}"
        if actual[:-_WORD] == expected[_WORD:]:
            yield f"it is shifted, each word coming one place early; {_LATENCY}"
    if first >= _WORD and len(rest) >= _WORD and not any(rest):
        yield f"{which} is all zeros; check the length that the core or its driver gives out"
    later = range(_BLOCK, len(actual), _BLOCK)
    if first >= _BLOCK and all(actual[n : n + _BLOCK] != expected[n : n + _BLOCK] for n in later):
        yield (
            "only the first block is right. A block cipher may need `hold_block: true`, or its "
            "`done` may fall too late; a driver may lose the chaining value or the counter"
        )


def _reversed(data: bytes, unit: int, group: int) -> bytes:
    """Reverses the order of the `unit`-byte pieces within each `group` of bytes."""
    groups = (data[start : start + group] for start in range(0, len(data), group))
    return b"".join(
        each[start : start + unit] for each in groups for start in range(0, len(each), unit)[::-1]
    )


def with_advice(problem: str, design: Design) -> str:
    """Adds what to check in a user's core, if the problem is a mismatch that shows no pattern.

    A cipher turns any mistake at its inputs into noise.
    """
    if _DIFFERS not in problem or _CAUSE in problem or "netlist" in problem:
        return problem
    for primitive in (engine.primitive for engine in design.engines):
        if isinstance(primitive, OwnBlockCipher):
            keys = "`byte_order`, `hold_block`, `key_position` and the polarity of `decrypt`"
        elif isinstance(primitive, OwnRegisterCore):
            keys = "`read_latency`, `address_unit` and the driver's byte order"
        else:
            continue
        first_line, newline, others = problem.partition("\n")
        return f"{first_line}. For {primitive.label}, check {keys}{newline}{others}"
    return problem
