"""Read the records of a NIST CAVP response file."""

import re
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.interfaces.vectors import Record

_ENTRY = re.compile(r"([a-z][\w ()/-]*?)\s*(?:=\s*(.*))?", re.IGNORECASE | re.ASCII)
# Only this comment, which names the mode, tells AES's Monte Carlo files from its others.
_MONTE_CARLO = re.compile(r"MCT test data(?: for (\w+))?", re.IGNORECASE)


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
