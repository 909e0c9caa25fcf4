"""Read the records of a NIST CAVP response file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.files import from_hex

_ENTRY = re.compile(r"([a-z][\w ()/-]*?)\s*(?:=\s*(.*))?", re.IGNORECASE | re.ASCII)
# Only this comment, which names the mode, tells AES's Monte Carlo files from its others.
_MONTE_CARLO = re.compile(r"MCT test data(?: for (\w+))?", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    """A paragraph of `Name = value` lines under the `[...]` headers in force.

    Names are in lower case. A bare word, such as FAIL, is a name with an empty value.
    """

    path: str
    line: int
    fields: Mapping[str, tuple[str, int]]  # each value with its line
    headers: Mapping[str, tuple[str, int]]

    def __contains__(self, name: str) -> bool:
        return name in self.fields or name in self.headers

    def _lookup(self, name: str) -> tuple[str, str]:
        if name not in self:
            raise UsageError(f"{self.path}:{self.line}: this case has no {name}")
        value, line = self.fields.get(name) or self.headers[name]
        return value, f"{self.path}:{line}: {name}"

    def text(self, name: str) -> str:
        return self._lookup(name)[0]

    def hex(self, name: str) -> bytes:
        return from_hex(*self._lookup(name))

    def number(self, name: str) -> int:
        value, place = self._lookup(name)
        if not (value.isascii() and value.isdigit() and len(value) < 20):
            raise UsageError(f"{place}: '{value[:40]}' is not a whole number")
        return int(value)

    def hex_number(self, name: str) -> int:
        """It may have an odd number of digits."""
        value, place = self._lookup(name)
        if not re.fullmatch(r"(0x)?[0-9a-f]+", value, re.IGNORECASE):
            raise UsageError(f"{place}: '{value[:40]}' is not a number in hex")
        return int(value, 16)

    def passes(self) -> bool:
        """Whether its `Result` is P, and not F."""
        value, place = self._lookup("result")
        if value[:1].upper() not in ("P", "F"):
            raise UsageError(f"{place}: '{value[:40]}' is neither P nor F")
        return value[0].upper() == "P"

    def sized(self, name: str, size: int) -> bytes:
        """A field whose length the file states. It writes an empty one as 00."""
        value = self.hex(name)
        if size == 0 and value in (b"", b"\0"):
            return b""
        if len(value) != size:
            raise UsageError(
                f"{self._lookup(name)[1]} has {len(value)} bytes, but should have {size}"
            )
        return value

    def __str__(self) -> str:
        label = next((name for name in ("count", "len") if name in self.fields), None)
        return f"{self.path}:{self.line}" + (f" ({label} = {self.text(label)})" if label else "")


def read_records(path: Path, text: str) -> list[Record]:
    """A record ends at a blank line, at a header, or where a name comes a second time."""
    records: list[Record] = []
    headers: dict[str, tuple[str, int]] = {}
    fields: dict[str, tuple[str, int]] = {}

    def close() -> None:
        nonlocal fields
        if fields:
            first_line = min(line for _, line in fields.values())
            records.append(Record(str(path), first_line, fields, headers))
        fields = {}

    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        line = raw.partition("#")[0].strip()
        if not line:
            if not raw.strip():
                close()
            elif title := _MONTE_CARLO.search(raw):
                headers = headers | {"monte carlo": ((title[1] or "").lower(), number)}
        elif line.startswith("[") and line.endswith("]"):
            close()
            entries = dict(_entry(part, number) for part in line[1:-1].split(","))
            if not any(value for value, _ in entries.values()):  # [DECRYPT] ends [ENCRYPT]
                headers = {name: entry for name, entry in headers.items() if entry[0]}
            headers = headers | entries
        elif match := _ENTRY.fullmatch(line):
            name, entry = _entry(match[0], number)
            if name in fields:
                close()
            fields[name] = entry
        else:
            raise UsageError(
                f"{path}:{number}: expected `Name = value` or `[...]`, not {line[:40]!r}"
            )
    close()
    return records


def _entry(text: str, line: int) -> tuple[str, tuple[str, int]]:
    name, _, value = text.partition("=")
    return name.strip().lower(), (value.strip(), line)
