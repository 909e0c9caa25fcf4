"""And-inverter graphs in the AIGER format, which Yosys writes and ABC reads.

A literal is twice a variable's number, plus one if it is inverted. Literals 0 and 1 are constants.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

FALSE, TRUE = 0, 1


@dataclass(frozen=True)
class Circuit:
    """A graph as read from a file. Every latch starts at zero."""

    inputs: list[int]
    latches: list[int]
    next_states: list[int]
    outputs: list[int]
    gates: list[tuple[int, ...]]  # an output and two inputs, each gate after those that it reads
    names: dict[str, str]  # by the format's keys: i0, l0, o0 and so on

    @staticmethod
    def read(path: Path) -> "Circuit":
        """From the ASCII form, with symbols."""
        lines = iter(path.read_text().partition("\nc\n")[0].splitlines())
        counts = [int(word) for word in next(lines).split()[2:6]]
        inputs, latches, outputs, gates = (
            [tuple(map(int, next(lines).split())) for _ in range(count)] for count in counts
        )
        if any(latch[2:] not in ((), (0,)) for latch in latches):
            raise ValueError(f"{path} has a latch that does not start at zero")
        return Circuit(
            [literal for (literal,) in inputs],
            [latch[0] for latch in latches],
            [latch[1] for latch in latches],
            [literal for (literal,) in outputs],
            gates,
            {key: name for key, name, *_ in map(str.split, lines)},
        )


class Builder:
    """A new graph, in which equal gates are one gate. Every latch starts at zero."""

    def __init__(self, *, inputs: int, latches: int) -> None:
        self.inputs = [2 * (1 + n) for n in range(inputs)]
        self.latches = [2 * (1 + inputs + n) for n in range(latches)]
        self._first_gate = 1 + inputs + latches
        self._gates: dict[tuple[int, int], int] = {}

    def and_(self, a: int, b: int) -> int:
        if a < b:
            a, b = b, a
        if b == FALSE or a == b ^ 1:
            return FALSE
        if b in (TRUE, a):
            return a
        return self._gates.setdefault((a, b), 2 * (self._first_gate + len(self._gates)))

    def or_(self, literals: Sequence[int]) -> int:
        none = TRUE
        for literal in literals:
            none = self.and_(none, literal ^ 1)
        return none ^ 1

    def xor(self, a: int, b: int) -> int:
        return self.or_([self.and_(a, b ^ 1), self.and_(a ^ 1, b)])

    def copy(self, circuit: Circuit, given: Mapping[int, int]) -> dict[int, int]:
        """Add the circuit's gates, and return what each of its literals has become.

        `given` has the literals for its inputs and latches, and for any gate to be replaced.
        """
        new = {FALSE: FALSE, TRUE: TRUE}
        for old, literal in given.items():
            new[old], new[old ^ 1] = literal, literal ^ 1
        for old, a, b in circuit.gates:
            if old not in given:
                literal = self.and_(new[a], new[b])
                new[old], new[old ^ 1] = literal, literal ^ 1
        return new

    def write(self, path: Path, next_states: Sequence[int], outputs: Sequence[int]) -> None:
        """In the binary form."""
        counts = (len(self.inputs), len(self.latches), len(outputs), len(self._gates))
        header = " ".join(map(str, ("aig", self._first_gate - 1 + len(self._gates), *counts)))
        data = bytearray("".join(f"{line}\n" for line in (header, *next_states, *outputs)), "ascii")
        for (a, b), out in self._gates.items():
            for delta in (out - a, a - b):
                while delta > 0x7F:
                    data.append(delta & 0x7F | 0x80)
                    delta >>= 7
                data.append(delta)
        path.write_bytes(data)
