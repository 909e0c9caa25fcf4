"""How the core does each operation: as passes of one multiply-accumulate over its operands' words.

A pass works through the columns of a result, from the lowest. In each cycle it adds
`first * factor + addend` to the accumulator. A column gives one word, and the rest carries.

Montgomery's product of n words takes four passes. T = a b; q = T / N mod R; then (T - q N) / R,
which lies between -N and N; then N is added if that was negative. T - q N is computed as the
complement of q N + ~T, so the accumulator needs no sign, and the last carry says "negative". Its
low half is known to be zero, so all but the top two of those columns are left out: they could not
change what carries into the high half.

Nothing checks for hazards. A word can be read five cycles after the cycle that ended its column.
Each pass opens with an idle cycle and a number has at least four words, which is just enough.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

from cryptodse.primitives.pka.microcode.steps import Op, Step


class Scan(IntEnum):
    """The pairs of words that a pass visits."""

    WORDS = 0  # each with its like
    LOW = 1  # the low half of a product
    WHOLE = 2
    SQUARE = 3  # each pair once, and doubled
    HIGH = 4  # from the low half's last two columns; only the high half is written


class Place(IntEnum):
    """Where a pass finds or leaves a number."""

    A = 0
    B = 1
    RESULT = 2
    A_AT_DIGIT = 3
    INVERSE = 4
    QUOTIENT = 5
    PRODUCT = 6
    PRODUCT_HIGH = 7


class Factor(IntEnum):
    """What the first number's word is multiplied by."""

    ZERO = 0
    ONE = 1
    SECOND = 2
    MODULUS = 3
    THIRTY_EIGHT = 4  # 2^256 mod 2^255 - 19


class Addend(IntEnum):
    """What is added once in each column."""

    NOTHING = 0
    SECOND = 1
    NOT_SECOND = 2
    SECOND_AND_NOT_MODULUS = 3
    MODULUS_IF_NEGATIVE = 4
    CONSTANT = 5  # the word of the constants that has the first number's address
    INPUT = 6


class Seed(IntEnum):
    """What carries into the first column."""

    ZERO = 0
    ONE = 1
    NEGATIVE = 2  # whether the pass before was
    FOLDED = 3  # 19 times what the pass before had from bit 255 up


class Sink(IntEnum):
    """Where a column's word goes."""

    NOWHERE = 0
    MEMORY = 1
    OUTPUT = 2


class Digit(IntEnum):
    """What the last carry does to the digit."""

    NOTHING = 0
    FIRST = 1
    NEXT = 2
    CHANGED = 3


@dataclass(frozen=True, kw_only=True)
class Pass:
    """One scan. With `inverts` its words are complemented, and with `folds` bit 255 is left out."""

    scan: Scan = Scan.WORDS
    first: Place = Place.A
    second: Place = Place.B
    target: Place = Place.RESULT
    factor: Factor = Factor.ONE
    addend: Addend = Addend.NOTHING
    seed: Seed = Seed.ZERO
    sink: Sink = Sink.MEMORY
    digit: Digit = Digit.NOTHING
    inverts: bool = False
    folds: bool = False

    def cycles(self, words: int) -> int:
        triangle = words * (words + 1) // 2
        slots = {
            Scan.WORDS: words,
            Scan.LOW: triangle,
            Scan.WHOLE: words * words + 1,  # the top word has a column with no product
            Scan.SQUARE: triangle + 1,
            Scan.HIGH: triangle + words,
        }
        return 1 + slots[self.scan]


_PRODUCT = Pass(scan=Scan.WHOLE, factor=Factor.SECOND, target=Place.PRODUCT)
_LOW_PRODUCT = Pass(scan=Scan.LOW, factor=Factor.SECOND)
_QUOTIENT = replace(_LOW_PRODUCT, first=Place.PRODUCT, second=Place.INVERSE, target=Place.QUOTIENT)
_REDUCE = Pass(
    scan=Scan.HIGH,
    first=Place.QUOTIENT,
    factor=Factor.MODULUS,
    second=Place.PRODUCT,
    addend=Addend.NOT_SECOND,
    inverts=True,
)
_CORRECT = Pass(first=Place.RESULT, addend=Addend.MODULUS_IF_NEGATIVE)
_FOLD = Pass(
    first=Place.PRODUCT_HIGH,
    factor=Factor.THIRTY_EIGHT,
    second=Place.PRODUCT,
    addend=Addend.SECOND,
    folds=True,
)
_MULTIPLY_25519 = (_PRODUCT, _FOLD, Pass(first=Place.RESULT, seed=Seed.FOLDED))
_SUM = Pass(addend=Addend.SECOND)
_DIFFERENCE = Pass(first=Place.B, second=Place.A, addend=Addend.NOT_SECOND, inverts=True)
_CONSTANT = Pass(factor=Factor.ZERO, addend=Addend.CONSTANT)

_PASSES: dict[Op, tuple[Pass, ...]] = {
    Op.MULTIPLY: (_PRODUCT, _QUOTIENT, _REDUCE, _CORRECT),
    Op.MULTIPLY_25519: _MULTIPLY_25519,
    Op.SCALE_25519: _MULTIPLY_25519,
    Op.ADD: (Pass(addend=Addend.SECOND_AND_NOT_MODULUS, seed=Seed.ONE), _CORRECT),
    Op.SUBTRACT: (_DIFFERENCE, _CORRECT),
    Op.PLAIN_ADD: (_SUM,),
    Op.PLAIN_SUBTRACT: (_DIFFERENCE,),
    Op.LOW_PRODUCT: (_LOW_PRODUCT,),
    Op.PRODUCT: (_PRODUCT,),
    Op.KEEP_IF: (_LOW_PRODUCT,),
    Op.LESS: (_DIFFERENCE, Pass(factor=Factor.ZERO, seed=Seed.NEGATIVE)),
    Op.COPY: (Pass(),),
    Op.CLEAR: (Pass(factor=Factor.ZERO),),
    Op.CONSTANT: (_CONSTANT,),
    Op.INPUT: (Pass(factor=Factor.ZERO, addend=Addend.INPUT),),
    Op.OUTPUT: (Pass(sink=Sink.OUTPUT),),
    Op.FIRST_BIT: (replace(_SUM, digit=Digit.FIRST),),
    Op.NEXT_BIT: (replace(_SUM, digit=Digit.NEXT),),
    Op.CHANGED_BIT: (replace(_SUM, digit=Digit.CHANGED),),
    Op.AWAIT_DIGIT: (Pass(factor=Factor.ZERO, sink=Sink.NOWHERE),),
    Op.LOOK_UP: (Pass(first=Place.A_AT_DIGIT),),
    Op.LOOK_UP_CONSTANT: (replace(_CONSTANT, first=Place.A_AT_DIGIT),),
}


def passes_of(step: Step) -> tuple[Pass, ...]:
    first, *others = _PASSES[step.op]
    if first == _PRODUCT and step.a is step.b:
        first = replace(first, scan=Scan.SQUARE)
    return first, *others
