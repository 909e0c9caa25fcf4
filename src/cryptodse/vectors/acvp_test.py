"""A test case of NIST's ACVP, whose fields are checked as they are read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cryptodse.errors import UsageError
from cryptodse.files import from_hex

_ANSWERS = ("md", "mac", "ct", "pt", "tag", "testPassed", "resultsArray")


@dataclass(frozen=True)
class AcvpTest:
    """One test of an ACVP vector set.

    `fields` holds those of the test, of its group and of its expected result.

    `place` names the file, the tgId and the tcId. `answer_hint` ends the message about a
    missing answer.
    """

    place: str
    fields: Mapping[str, Any]
    answer_hint: str = ""

    def __contains__(self, name: str) -> bool:
        return self.fields.get(name) is not None

    def __str__(self) -> str:
        return self.place

    def _get(self, name: str, kind: type, described: str) -> Any:
        if name not in self:
            hint = self.answer_hint if name in _ANSWERS else ""
            raise UsageError(f"{self}: this case has no {name}{hint}")
        if type(self.fields[name]) is not kind:  # isinstance would take `true` for a number
            raise UsageError(f"{self}: {name} must be {described}")
        return self.fields[name]

    def text(self, name: str) -> str:
        return self._get(name, str, "a string")

    def flag(self, name: str) -> bool:
        return self._get(name, bool, "true or false")

    def choice(self, name: str, *choices: str) -> str:
        value = self.text(name)
        if value not in choices:
            raise UsageError(f"{self}: {name} must be {' or '.join(choices)}, not {value[:40]!r}")
        return value

    def number(self, name: str) -> int:
        value = self._get(name, int, "a whole number")
        if not 0 <= value < 1 << 128:
            raise UsageError(f"{self}: {name} is out of range")
        return value

    def hex(self, name: str) -> bytes:
        return from_hex(self._get(name, str, "a string of hex digits"), f"{self}: {name}")

    def sized(self, name: str, length: str) -> bytes:
        """A field whose bits the field `length` may state. An empty one may be written as 00."""
        value = self.hex(name)
        if length not in self:
            return value
        bits = self.number(length)
        if bits == 0 and value == b"\0":
            return b""
        if 8 * len(value) != bits:
            raise UsageError(f"{self}: {name} has {8 * len(value)} bits, but {length} is {bits}")
        return value

    def checkpoints(self) -> list["AcvpTest"]:
        """The results of a Monte Carlo test, each with its own fields alone."""
        results = self._get("resultsArray", list, "a list of objects")
        if not results or not all(isinstance(result, dict) for result in results):
            raise UsageError(f"{self}: resultsArray must be a list of objects, and not empty")
        return [AcvpTest(f"{self}, resultsArray[{n}]", each) for n, each in enumerate(results)]
