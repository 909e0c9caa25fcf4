"""The S-box as AND and XOR gates, through the tower of subfields GF(4) and GF(16).

In a normal basis (Y, Y') over a subfield, 1 / (aY + bY') is (bY + aY') / N, where the norm N lies
in the subfield. A product there takes one AND for each of a few traces of its factors, which is
Karatsuba's method. So only the ANDs' operands are spelt out here. Every signal is a truth table,
and the XORs between them are found by linear algebra.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations
from operator import xor

from cryptodse.primitives.aes.field import IDENTITY, INVERSE, Table, multiply, power

ONE = 8  # signals 0 to 7 are the input's bits, 8 is a constant, and each gate adds one

_GF16 = [z for z in range(256) if power(z, 16) == z]
_GF4 = [z for z in _GF16 if power(z, 4) == z]


@dataclass(frozen=True)
class Circuit:
    """A network of gates under construction."""

    gates: tuple[tuple[str, int, int], ...]  # "&" or "^", and two earlier signals
    outputs: tuple[int, ...]


@dataclass(frozen=True)
class Tower:
    """Two normal bases, and three of the five directions in GF(16). Any choice is correct."""

    y: int
    z: int
    directions: tuple[int, int, int]


# Of 300 towers drawn at random, this gave the fewest gates.
SMALLEST = Tower(67, 92, (1, 2, 6))


def _truth(bit_of: Callable[[int], int]) -> int:
    return sum(bit_of(x) << x for x in range(256))


class _Builder:
    def __init__(self) -> None:
        self.gates: list[tuple[str, int, int]] = []
        self._tables = [_truth(lambda x, n=n: x >> n & 1) for n in range(8)] + [_truth(lambda _: 1)]
        self._roots = list(range(ONE + 1))  # the signals that are no XOR of earlier ones

    def _gate(self, kind: str, a: int, b: int) -> int:
        first, second = self._tables[a], self._tables[b]
        table = first & second if kind == "&" else first ^ second
        if table not in self._tables:
            self.gates.append((kind, a, b))
            self._tables.append(table)
        return self._tables.index(table)

    def multiply(self, left: Sequence[int], right: Sequence[int]) -> None:
        self._roots += [self._gate("&", a, b) for a, b in zip(left, right, strict=True)]

    def _terms(self, target: int) -> set[int]:
        pivots: list[tuple[int, set[int]]] = []
        for signal in self._roots:
            table, terms = self._tables[signal], {signal}
            for pivot, others in pivots:
                if table ^ pivot < table:
                    table, terms = table ^ pivot, terms ^ others
            if table:
                pivots.append((table, terms))
        terms = set()
        for pivot, others in pivots:
            if target ^ pivot < target:
                target, terms = target ^ pivot, terms ^ others
        assert target == 0
        return terms

    def linear(self, targets: Sequence[int]) -> list[int]:
        """Greedily: one gate if that will do, or else the pair that most targets share."""
        wanted = {target: self._terms(target) for target in targets}
        while wanted := {t: terms for t, terms in wanted.items() if t not in self._tables}:
            known = {table: signal for signal, table in enumerate(self._tables)}
            near = ((s, known[t ^ k]) for t in wanted for k, s in known.items() if t ^ k in known)
            pairs = Counter(p for terms in wanted.values() for p in combinations(sorted(terms), 2))
            a, b = next(near, None) or pairs.most_common(1)[0][0]
            both = self._gate("^", a, b)
            for terms in wanted.values():
                if {a, b} <= terms:
                    terms ^= {a, b}
                    terms ^= {both}
        return [self._tables.index(target) for target in targets]


def _coordinates(basis: int, subfield: Sequence[int]) -> dict[int, tuple[int, int]]:
    conjugate = power(basis, len(subfield))
    return {multiply(a, basis) ^ multiply(b, conjugate): (a, b) for a in subfield for b in subfield}


def _traces(values: Sequence[int], factors: Sequence[int], degree: int) -> list[int]:
    def trace(z: int) -> int:
        return reduce(xor, (power(z, 1 << n) for n in range(degree)))

    return [_truth(lambda x, c=c: trace(multiply(values[x], c))) for c in factors]


@cache
def inversion(
    before: Table = IDENTITY, after: Table = IDENTITY, tower: Tower = SMALLEST
) -> Circuit:
    """The circuit of after[1 / before[x]], for affine `before` and `after`."""
    builder, units = _Builder(), _GF4[1:]
    nine = [multiply(_GF16[direction], unit) for direction in tower.directions for unit in units]

    def halves(values: Sequence[int], basis: int, subfield: list[int]) -> list[Sequence[int]]:
        coordinates = _coordinates(basis, subfield)
        return [*zip(*(coordinates[value] for value in values), strict=True)]

    outer = builder.linear([t for v in halves(before, tower.y, _GF16) for t in _traces(v, nine, 4)])
    builder.multiply(outer[:9], outer[9:])
    norm = [power(value, 17) for value in before]
    inner = builder.linear([t for v in halves(norm, tower.z, _GF4) for t in _traces(v, units, 2)])
    builder.multiply(inner[:3], inner[3:])
    builder.multiply(inner, 2 * builder.linear(_traces([power(n, 10) for n in norm], units, 2)))
    builder.multiply(outer, 2 * builder.linear(_traces([INVERSE[n] for n in norm], nine, 4)))
    bits = [_truth(lambda x, n=n: after[INVERSE[before[x]]] >> n & 1) for n in range(8)]
    outputs = builder.linear(bits)
    return Circuit(tuple(builder.gates), tuple(outputs))
