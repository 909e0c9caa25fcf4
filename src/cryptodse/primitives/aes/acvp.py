"""The cases in an ACVP test of one of AES's modes."""

from collections.abc import Iterator

from cryptodse.errors import UsageError
from cryptodse.kinds.keyed.acvp import mac_case
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.primitives.aes.monte_carlo import CHAINED_MODES, CipherChain
from cryptodse.primitives.aes.operations import AEAD_MODES, BLOCK
from cryptodse.vectors.acvp_test import AcvpTest
from cryptodse.vectors.cases import Case, Skipped, Vector


def aes_acvp_cases(test: AcvpTest, mode: str) -> Iterator[Case]:
    if mode == "cmac":
        yield mac_case(test, "message", BLOCK)
        return
    decrypt = test.choice("direction", "encrypt", "decrypt") == "decrypt"
    if mode in CHAINED_MODES and test.choice("testType", "AFT", "MCT") == "MCT":
        yield from _checkpoints(test, mode, decrypt=decrypt)
    elif _is_deferred(test, mode, decrypt=decrypt):
        yield Skipped(test, "the answer is deferred to NIST's server")
    elif mode in AEAD_MODES:
        yield _aead(test, mode, decrypt=decrypt)
    elif mode == "xts":
        yield _xts(test, decrypt=decrypt)
    elif mode == "ctr":
        yield _ctr(test, decrypt=decrypt)
    else:
        yield _cipher(test, _iv(test, mode), decrypt=decrypt)


def _is_deferred(test: AcvpTest, mode: str, *, decrypt: bool) -> bool:
    """If the device under test chooses the IV or the counters, a file may hold no answer."""
    if "deferred" not in test or not test.flag("deferred"):
        return False
    if mode == "gcm":
        return not test.fields.get("tag")
    return not test.fields.get("pt" if decrypt else "ct")


def _iv(test: AcvpTest, mode: str) -> bytes | None:
    return None if mode == "ecb" else test.hex("iv")


def _request(test: AcvpTest, iv: bytes | None, *, decrypt: bool) -> KeyedRequest:
    return KeyedRequest(
        test.hex("ct" if decrypt else "pt"), key=test.hex("key"), iv=iv, decrypt=decrypt
    )


def _cipher(test: AcvpTest, iv: bytes | None, *, decrypt: bool) -> Vector:
    return Vector(test, _request(test, iv, decrypt=decrypt), test.hex("pt" if decrypt else "ct"))


def _checkpoints(test: AcvpTest, mode: str, *, decrypt: bool) -> Iterator[Case]:
    """Each result repeats its inputs, so another test's results would pass if not refused."""
    start = _request(test, _iv(test, mode), decrypt=decrypt)
    for index, checkpoint in enumerate(test.checkpoints()):
        ends = _cipher(checkpoint, _iv(checkpoint, mode), decrypt=decrypt)
        if index == 0 and ends.request != start:
            raise UsageError(
                f"{checkpoint}: the inputs are not the test's, so this answers another"
            )
        if len(ends.request.data) != BLOCK:
            raise UsageError(f"{checkpoint}: the text must be one block of {BLOCK} bytes")
        yield CipherChain(checkpoint, ends.expected, ends.request)


def _ctr(test: AcvpTest, *, decrypt: bool) -> Case:
    is_counter_test = test.choice("testType", "AFT", "CTR") == "CTR"
    if is_counter_test and "incremental" in test and not test.flag("incremental"):
        return Skipped(test, "the counter counts down")
    return _cipher(test, test.hex("iv"), decrypt=decrypt)


def _xts(test: AcvpTest, *, decrypt: bool) -> Case:
    test.choice("testType", "AFT")
    if test.choice("tweakMode", "hex", "number") == "hex":
        tweak = test.hex("tweakValue")
    else:
        tweak = test.number("sequenceNumber").to_bytes(BLOCK, "little")
    vector = _cipher(test, tweak, decrypt=decrypt)
    if "dataUnitLen" in test and 0 < test.number("dataUnitLen") < 8 * len(vector.request.data):
        # ACVP's specification does not say how the tweak goes from one unit to the next.
        return Skipped(test, "a payload of several data units")
    return vector


def _aead(test: AcvpTest, mode: str, *, decrypt: bool) -> Vector:
    """GCM's tag is a field of its own, and CCM's is the end of `ct`."""
    test.choice("testType", "AFT")
    if mode == "gcm":
        tag = test.sized("tag", "tagLen")
        sealed, tag_bytes = test.sized("ct", "payloadLen") + tag, len(tag)
    else:
        sealed, tag_bytes = test.hex("ct"), test.number("tagLen") // 8
    forged = decrypt and "testPassed" in test and not test.flag("testPassed")
    zeros = bytes(max(0, len(sealed) - tag_bytes))  # the API's output after a wrong tag
    plain = zeros if forged else test.sized("pt", "payloadLen")
    request = KeyedRequest(
        sealed if decrypt else plain,
        key=test.hex("key"),
        iv=test.sized("iv", "ivLen"),
        aad=test.sized("aad", "aadLen"),
        decrypt=decrypt,
        tag_bytes=tag_bytes,
        forged=forged,
    )
    return Vector(test, request, plain if decrypt else sealed)
