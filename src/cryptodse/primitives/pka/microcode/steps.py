"""What a program of modular arithmetic consists of. The core and the software both run these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Op(Enum):
    """One operation on whole numbers. N is the modulus, and R is 2 to the numbers' bits."""

    MULTIPLY = auto()  # a * b / R mod N, for b < N
    MULTIPLY_25519 = auto()  # a * b mod 2^255 - 19, though only reduced to below twice that
    SCALE_25519 = auto()  # the same, for b < 2^32
    ADD = auto()  # a + b mod N, for a + b < 2 N
    SUBTRACT = auto()  # a - b mod N, for a and b < N
    PLAIN_ADD = auto()  # these three are mod R
    PLAIN_SUBTRACT = auto()
    LOW_PRODUCT = auto()
    PRODUCT = auto()  # a * b, twice as long
    KEEP_IF = auto()  # a if b is 1, and 0 if it is 0
    LESS = auto()  # 1 if a < b, else 0
    COPY = auto()
    CLEAR = auto()
    CONSTANT = auto()
    INPUT = auto()
    OUTPUT = auto()
    # These three shift the top bit out of a, and into the digit.
    FIRST_BIT = auto()  # it becomes the digit
    NEXT_BIT = auto()  # it is appended
    CHANGED_BIT = auto()  # the digit says whether it differs from the bit before
    AWAIT_DIGIT = auto()
    LOOK_UP = auto()  # the entry at the digit, of the table that starts at a
    LOOK_UP_CONSTANT = auto()
    INVERT_MODULUS = auto()  # for the CPU, which needs only one word of the inverse


@dataclass(frozen=True)
class Field:
    """A modulus, as far as the arithmetic must know it beforehand. RSA's have no `value`."""

    name: str
    value: int | None = None
    folds: bool = False  # a multiple of 2^255 - 19, which needs no Montgomery form


@dataclass(eq=False)
class Register:
    """A place for one number. `address` counts bits, and a temporary has none at first."""

    bits: int
    address: int | None = None


@dataclass(frozen=True)
class Step:
    """An operation on numbers of `bits`.

    A table has `entries`, and those of a constant one are its `values`. The digit of a look-up is
    no secret if it `is_public`.
    """

    op: Op
    bits: int
    field: Field
    result: Register | None = None
    a: Register | None = None
    b: Register | None = None
    values: tuple[int, ...] = ()
    entries: int = 0
    is_public: bool = False


@dataclass(frozen=True)
class Loop:
    """There is no branch, so a program's time never depends on its numbers."""

    count: int
    body: Sequence["Item"]


@dataclass(frozen=True, eq=False)
class Routine:
    """Among the items of another, it is a call."""

    name: str
    body: Sequence["Item"]


Item = Step | Loop | Routine


@dataclass(frozen=True)
class Program:
    """What one command runs, and the memory that it needs."""

    routine: Routine
    memory_bits: int


def steps_of(items: Sequence[Item]) -> Iterator[Step]:
    for item in items:
        if isinstance(item, Step):
            yield item
        else:
            yield from steps_of(item.body)


def routines_of(items: Sequence[Item]) -> list[Routine]:
    """All that they call, each after those that it calls itself."""
    found: list[Routine] = []
    for item in items:
        if not isinstance(item, Step):
            found += routines_of(item.body)
        if isinstance(item, Routine):
            found.append(item)
    return [*dict.fromkeys(found)]
