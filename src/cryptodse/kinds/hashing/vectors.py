"""The cases in a CAVP file, or a Keccak team's KAT file, for a hash or an XOF."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

from cryptodse.interfaces.workload import MAX_PAYLOAD
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.vectors.cases import NOT_WHOLE_BYTES, OUT_OF_RANGE, Case, MonteCarlo, Skipped, Vector
from cryptodse.vectors.rsp import Record

ITERATIONS = 1000
_ENDS = ("minimum", "maximum")


@dataclass(frozen=True)
class DigestChain(MonteCarlo):
    """Each message is the last `window` digests: one for SHA-3, three for SHA-2.

    ACVP's alternate test cuts each message to `message_bytes`, or fills it up with zeros.
    """

    seed: bytes
    window: int
    message_bytes: int | None = None

    def chain(self) -> Generator[HashRequest, bytes, bytes]:
        recent = [self.seed] * self.window
        for _ in range(ITERATIONS):
            message = b"".join(recent)
            if self.message_bytes is not None:
                message = message[: self.message_bytes].ljust(self.message_bytes, b"\0")
            recent = [*recent[1:], (yield HashRequest(message))]
        return recent[-1]


@dataclass(frozen=True)
class XofChain(MonteCarlo):
    """An output's first 16 bytes are the next message, and its last two the next length."""

    seed: bytes
    is_first: bool
    lengths: range

    def chain(self) -> Generator[HashRequest, bytes, bytes]:
        output, is_first = self.seed, self.is_first
        for _ in range(ITERATIONS):
            pick = -1 if is_first else int.from_bytes(output[-2:], "big") % len(self.lengths)
            output = yield HashRequest(
                output[:16].ljust(16, b"\0"), output_bytes=self.lengths[pick]
            )
            is_first = False
        return output


def output_lengths(min_bits: int, max_bits: int) -> range:
    """The lengths in bytes that an XOF's Monte Carlo test picks from."""
    return range(-(-min_bits // 8), min(max_bits // 8, MAX_PAYLOAD) + 1)


def hash_cases(
    records: Sequence[Record], digest_bytes: int | None, chain_window: int
) -> Iterator[Case]:
    """Each Monte Carlo checkpoint starts from the file's value for the one before."""
    seed, is_first = None, True
    for record in records:
        answer = _answer_name(record, digest_bytes)
        if set(record.fields) in ({"seed"}, {"msg"}):
            seed, is_first = record.hex(*record.fields), True
        elif "key" in record or not (answer in record.fields or _lacks_only_answer(record)):
            yield Skipped(record, "not a case for this algorithm")
        elif digest_bytes and not _is_for(record, digest_bytes):
            yield Skipped(record, "for another digest length")
        elif "msg" in record or seed is None:
            yield _known_answer(record, answer)
        elif digest_bytes:
            yield DigestChain(record, record.hex(answer), seed, chain_window)
            seed = record.hex(answer)
        else:
            low, high = (record.number(f"{end} output length (bits)") for end in _ENDS)
            lengths = output_lengths(low, high)
            if lengths:
                yield XofChain(record, record.hex(answer), seed, is_first, lengths)
            else:
                yield Skipped(record, "no output length is within the limits")
            seed, is_first = record.hex(answer), False


def _answer_name(record: Record, digest_bytes: int | None) -> str:
    """An XOF's is `Output` in NIST's files, and `Squeezed` in the Keccak team's."""
    if digest_bytes:
        return "md"
    return "squeezed" if "squeezed" in record.fields else "output"


def _lacks_only_answer(record: Record) -> bool:
    """Such as the last case of a truncated file, which must be refused and not skipped."""
    return set(record.fields) <= {"count", "len", "outputlen", "msg"}


def _is_for(record: Record, digest_bytes: int) -> bool:
    if "l" in record:  # in bits in SHA-3's files, and in bytes in SHA-2's
        return record.number("l") in (digest_bytes, 8 * digest_bytes)
    return len(record.hex("md")) == digest_bytes


def _known_answer(record: Record, answer: str) -> Case:
    message_bits = record.number("len") if "len" in record else 8 * len(record.hex("msg"))
    expected = record.hex(answer)
    output_bits = record.number("outputlen") if "outputlen" in record else 8 * len(expected)
    if message_bits % 8 or output_bits % 8:
        return Skipped(record, NOT_WHOLE_BYTES)
    if max(message_bits, output_bits) // 8 > MAX_PAYLOAD or not output_bits:
        return Skipped(record, OUT_OF_RANGE)
    output_bytes = None if answer == "md" else output_bits // 8
    return Vector(
        record, HashRequest(record.sized("msg", message_bits // 8), output_bytes), expected
    )
