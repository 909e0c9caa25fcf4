"""The cases in an ACVP test of a hash or an XOF."""

from collections.abc import Callable, Iterator

from cryptodse.interfaces.workload import MAX_PAYLOAD
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.hashing.vectors import ITERATIONS, DigestChain, XofChain, output_lengths
from cryptodse.vectors.acvp_test import AcvpTest
from cryptodse.vectors.cases import OUT_OF_RANGE, Case, Skipped, Vector


def digest_cases(
    test: AcvpTest, chain_window: int, reference: Callable[[HashRequest], bytes]
) -> Iterator[Case]:
    message = test.sized("msg", "len")
    if len(message) > MAX_PAYLOAD:
        yield Skipped(test, OUT_OF_RANGE)
    elif test.choice("testType", "AFT", "MCT") == "AFT":
        yield Vector(test, HashRequest(message), test.hex("md"))
    else:
        message_bytes = len(message) if _is_alternate(test) else None
        if message_bytes and chain_window == 1 and _is_unpadded(test, message, reference):
            message_bytes = None
        seed = message
        for checkpoint in test.checkpoints():
            digest = checkpoint.hex("md")
            yield DigestChain(checkpoint, digest, seed, chain_window, message_bytes)
            seed = digest


def _is_unpadded(test: AcvpTest, seed: bytes, reference: Callable[[HashRequest], bytes]) -> bool:
    """Whether an alternate test of SHA-3 leaves its digests unpadded, as the standard one does.

    The specification fills each digest up to the seed's length, but NIST's generator has made
    files that do not. Only their values tell, so the reference tries the first checkpoint.
    """
    expected = test.checkpoints()[0].hex("md")
    if len(seed) <= len(expected):
        return False
    digest = seed
    for _ in range(ITERATIONS):
        digest = reference(HashRequest(digest))
    return digest == expected


def xof_cases(test: AcvpTest) -> Iterator[Case]:
    message = test.sized("msg", "len")
    if test.choice("testType", "AFT", "VOT", "MCT") == "MCT":
        yield from _xof_checkpoints(test, message)
        return
    output = test.sized("md", "outLen")
    if not output or max(len(message), len(output)) > MAX_PAYLOAD:
        yield Skipped(test, OUT_OF_RANGE)
    else:
        yield Vector(test, HashRequest(message, output_bytes=len(output)), output)


def _xof_checkpoints(test: AcvpTest, seed: bytes) -> Iterator[Case]:
    lengths = output_lengths(test.number("minOutLen"), test.number("maxOutLen"))
    for index, checkpoint in enumerate(test.checkpoints()):
        output = checkpoint.hex("md")
        if _is_alternate(test):
            yield Skipped(checkpoint, "ACVP defines no alternate Monte Carlo test for an XOF")
        elif not lengths or lengths[0] == 0:
            yield Skipped(checkpoint, OUT_OF_RANGE)
        else:
            yield XofChain(checkpoint, output, seed, index == 0, lengths)
        seed = output


def _is_alternate(test: AcvpTest) -> bool:
    """Files from before July 2023 have no mctVersion, and only the standard test."""
    if "mctVersion" not in test:
        return False
    return test.choice("mctVersion", "standard", "alternate") == "alternate"
