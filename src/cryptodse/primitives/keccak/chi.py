"""Chi as assembly, for both widths of register."""

from collections.abc import Sequence
from itertools import combinations

from cryptodse.primitives.assembly import Block

# Storing these lanes inverted leaves chi one NOT per row instead of five (the Keccak team's
# lane-complementing transform).
COMPLEMENTED = frozenset({1, 2, 8, 12, 17, 20})


class Chi:
    """Chi on five words, of which some arrive inverted and some must leave inverted."""

    def __init__(
        self, block: Block, words: list[int], arrive: Sequence[bool], leave: Sequence[bool]
    ) -> None:
        self._block = block
        self._words = words
        self._arrive = arrive
        self._leave = leave
        self._negated: dict[int, int] = {}

    def with_andn(self, x: int) -> int:
        a, b, c = (self._words[(x + n) % 5] for n in range(3))
        return self._block.alu("xor", a, self._block.alu("andn", c, b))

    def with_complements(self, x: int) -> int:
        fewest_nots = next(
            nots
            for count in range(6)
            for nots in combinations(range(5), count)
            if all(self._form(n, nots) for n in range(5))
        )
        mnemonic, polarities = self._form(x, fewest_nots)[0]
        a, b, c = (self._word((x + n) % 5, inverted) for n, inverted in enumerate(polarities))
        return self._block.alu("xor", a, self._block.alu(mnemonic, b, c))

    def _form(self, x: int, nots: Sequence[int]) -> list[tuple[str, tuple[bool, bool, bool]]]:
        """The ways to get output x: a ^ (~b & c), or its inverse a ^ (b | ~c)."""
        leave = self._leave[x]
        forms = [("and", (leave, True, False)), ("or", (not leave, False, True))]
        return [
            (mnemonic, polarities)
            for mnemonic, polarities in forms
            if all(
                (x + n) % 5 in nots or self._arrive[(x + n) % 5] == inverted
                for n, inverted in enumerate(polarities)
            )
        ]

    def _word(self, x: int, inverted: bool) -> int:
        if inverted == self._arrive[x]:
            return self._words[x]
        if x not in self._negated:
            self._negated[x] = self._block.immediate("xori", self._words[x], -1)
        return self._negated[x]
