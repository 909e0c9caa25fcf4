"""Say how a program's output differs from the right one, and what may have caused that."""

import hashlib

from cryptodse.firmware.image import describe_address
from cryptodse.interfaces.memory_map import FOR_PROGRAMS
from cryptodse.measure.program_run import ProgramRun
from cryptodse.stages.stage import Facts
from cryptodse.user.program import Expected

_SHOWN_BYTES = 16


def against_expected(run: ProgramRun, expected: Expected) -> str | None:
    if (sha256 := hashlib.sha256(run.output).hexdigest()) == expected.sha256:
        return None
    if expected.output is None:
        start = run.output[:_SHOWN_BYTES].hex()
        how = f"its {len(run.output):,} bytes, from {start}, have the SHA-256 {sha256}"
    else:
        how = _difference(run.output, expected.output)
    cause = "`expected` is for another seed, other inputs or other random bytes"
    if run.output_is_printed:
        cause = "the program never calls cdse_output, so its output is the text that it prints"
    return f"the output is not the expected one: {how}. Likely cause: {cause}"


def against_other_run(run: ProgramRun, theirs: bytes, whose: str) -> str | None:
    if run.output == theirs:
        return None
    return (
        f"the output is not {whose}: {_difference(run.output, theirs)}. Likely causes: the "
        "program outputs memory that it never set, an address, or a context or key's own bytes; "
        "it ignores an error from the API; or it moves or copies a live context"
    )


def abandoned_context(run: ProgramRun, firmware: Facts) -> str:
    """A further sentence, if a context on the stack or the heap was left to a core."""
    for context, return_address in run.open_contexts.items():
        if context >= FOR_PROGRAMS.heap.start:
            place = describe_address(firmware, return_address - 2)
            return (
                f". The hash context begun at {place} was not finalised or released. An engine "
                "saves its state there even after that memory has been reused, so call "
                "cdse_hash_release on a context that you abandon"
            )
    return ""


def _difference(actual: bytes, right: bytes) -> str:
    first = next((n for n, (a, b) in enumerate(zip(actual, right, strict=False)) if a != b), None)
    if first is None:
        return f"it starts alike, but has {len(actual):,} bytes in place of {len(right):,}"
    got, wanted = (each[first:][:_SHOWN_BYTES].hex() for each in (actual, right))
    return f"it differs from byte {first:,}, with {got} in place of {wanted}"
