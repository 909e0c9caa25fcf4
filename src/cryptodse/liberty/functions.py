"""Liberty's Boolean functions, as truth tables."""

import re
from collections.abc import Sequence
from functools import cache

from cryptodse.errors import StageError

_NAME = r"[A-Za-z_][\w\[\].]*"


@cache
def variables_of(function: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(_NAME, function)))


@cache
def truth_table(function: str, variables: tuple[str, ...]) -> int:
    """Bit n is the function's value when the variables spell n, the first as its lowest bit."""
    return _Evaluation(function, variables).whole()


def share_true(function: str) -> float:
    """Among all values of its variables."""
    variables = variables_of(function)
    return truth_table(function, variables).bit_count() / (1 << len(variables))


class _Evaluation:
    """Works on all rows of the table at once. NOT binds first, then XOR, then AND, then OR."""

    def __init__(self, function: str, variables: Sequence[str]) -> None:
        self._function = function
        self._tokens = [*reversed(re.findall(rf"{_NAME}|[^\s\\]", function))]
        rows = range(1 << len(variables))
        self._ones = (1 << len(rows)) - 1
        self._columns = {"0": 0, "1": self._ones} | {
            name: sum(1 << row for row in rows if row >> place & 1)
            for place, name in enumerate(variables)
        }

    def whole(self) -> int:
        value = self._or()
        if self._tokens:
            raise self._error()
        return value

    def _error(self) -> StageError:
        return StageError(f'cannot read the Liberty function "{self._function}"')

    def _take(self, *wanted: str) -> bool:
        if self._tokens and self._tokens[-1] in wanted:
            self._tokens.pop()
            return True
        return False

    def _or(self) -> int:
        value = self._and()
        while self._take("+", "|"):
            value |= self._and()
        return value

    def _and(self) -> int:
        """A space between two operands is an AND too."""
        value = self._xor()
        while self._take("&", "*") or (self._tokens and self._tokens[-1] not in ("+", "|", ")")):
            value &= self._xor()
        return value

    def _xor(self) -> int:
        value = self._operand()
        while self._take("^"):
            value ^= self._operand()
        return value

    def _operand(self) -> int:
        if self._take("!"):
            return self._ones ^ self._operand()
        if self._take("("):
            value = self._or()
            if not self._take(")"):
                raise self._error()
        elif self._tokens and self._tokens[-1] in self._columns:
            value = self._columns[self._tokens.pop()]
        else:
            raise self._error()
        while self._take("'"):
            value ^= self._ones
        return value
