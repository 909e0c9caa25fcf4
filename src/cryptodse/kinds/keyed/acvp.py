"""The case in an ACVP test of a MAC."""

from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.vectors.acvp_test import AcvpTest
from cryptodse.vectors.cases import OUT_OF_RANGE, Case, Skipped, Vector


def mac_case(test: AcvpTest, message_name: str, mac_bytes: int) -> Case:
    """The file's MAC may be truncated. Only CMAC's tests have a direction."""
    test.choice("testType", "AFT")
    request = KeyedRequest(test.sized(message_name, "msgLen"), key=test.sized("key", "keyLen"))
    mac = test.sized("mac", "macLen")
    if not 1 <= len(mac) <= mac_bytes:
        return Skipped(test, OUT_OF_RANGE)
    verifies = "direction" in test and test.choice("direction", "gen", "ver") == "ver"
    is_wrong = verifies and not test.flag("testPassed")
    return Vector(test, request, mac, compared_bytes=len(mac), must_differ=is_wrong)
