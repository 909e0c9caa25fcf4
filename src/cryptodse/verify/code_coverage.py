"""Read Verilator's coverage file."""

from dataclasses import dataclass, field
from pathlib import Path

FILE_NAME = "coverage.dat"
KINDS = ("line", "branch", "toggle")


@dataclass
class CodeCoverage:
    """Verilator's coverage of a design.

    For each kind, every point with whether it was reached.
    """

    points: dict[str, dict[str, bool]] = field(default_factory=lambda: {k: {} for k in KINDS})

    def counts(self, kind: str) -> tuple[int, int]:
        return sum(self.points[kind].values()), len(self.points[kind])

    def text(self, kind: str) -> str:
        reached, total = self.counts(kind)
        return f"{1000 * reached // total / 10}%" if total else "-"

    def missed(self, kind: str) -> list[str]:
        return [name for name, reached in self.points[kind].items() if not reached]


def read_coverage(path: Path) -> CodeCoverage:
    coverage = CodeCoverage()
    for line in path.read_text(errors="replace").split("\n"):
        if not line.startswith("C '"):
            continue
        description, _, count = line[3:].rpartition("' ")
        keys = dict(item.split("\x02", 1) for item in description.split("\x01") if item)
        kind = keys["page"].partition("/")[0].removeprefix("v_")
        if kind in KINDS:
            name = f"{keys['h'].lstrip('.')}: {keys['o']} (line {keys['l']}:{keys['n']})"
            coverage.points[kind][name] = int(count) > 0
    return coverage
