"""Write microcode as Python: arithmetic on a workspace's numbers records steps.

    x.set(a * b + x)

is two steps, with a temporary between them. A temporary lives within straight-line code. A number
that must outlast a call or a loop needs a register of its own.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from cryptodse.primitives.pka.microcode.steps import Field, Item, Loop, Op, Register, Routine, Step

SHORTEST_BITS = 256


@dataclass(frozen=True)
class Number:
    """A register. Its operators are those of the workspace's present field."""

    space: "Workspace"
    register: Register

    def __mul__(self, other: "Number") -> "Number":
        return self._with(Op.MULTIPLY_25519 if self.space.field.folds else Op.MULTIPLY, other)

    def __add__(self, other: "Number") -> "Number":
        return self._with(Op.ADD, other)

    def __sub__(self, other: "Number") -> "Number":
        return self._with(Op.SUBTRACT, other)

    def squared(self) -> "Number":
        return self * self

    def doubled(self) -> "Number":
        return self + self

    def tripled(self) -> "Number":
        return self + self + self

    def reduced(self) -> "Number":
        """Of a number below twice the modulus."""
        return self + self.space.zero()

    def times_small(self, other: "Number") -> "Number":
        return self._with(Op.SCALE_25519, other)

    def plain_add(self, other: "Number") -> "Number":
        return self._with(Op.PLAIN_ADD, other)

    def plain_subtract(self, other: "Number") -> "Number":
        return self._with(Op.PLAIN_SUBTRACT, other)

    def low_product(self, other: "Number") -> "Number":
        return self._with(Op.LOW_PRODUCT, other)

    def is_below(self, other: "Number") -> "Number":
        """A truth value is the number 1 or 0."""
        return self._with(Op.LESS, other)

    def is_zero(self) -> "Number":
        return self.is_below(self.space.constant(1))

    def is_positive(self) -> "Number":
        return self.space.zero().is_below(self)

    def only_if(self, *conditions: "Number") -> "Number":
        """This number if all of them hold, and else 0."""
        kept = self
        for condition in conditions:
            kept = kept._with(Op.KEEP_IF, condition)
        return kept

    def part(self, first_bit: int, bits: int) -> "Number":
        assert self.register.address is not None, "a temporary has no parts"
        return Number(self.space, Register(bits, self.register.address + first_bit))

    def set(self, value: "Number") -> None:
        self.space.assign(self.register, value.register)

    def _with(self, op: Op, other: "Number") -> "Number":
        return self.space.compute(op, self.register.bits, a=self.register, b=other.register)


@dataclass(frozen=True)
class Table:
    """Registers in a row, of which the digit chooses one."""

    entries: Sequence[Number]

    def __getitem__(self, index: int) -> Number:
        return self.entries[index]

    def at_digit(self, *, is_public: bool = False) -> Number:
        first, count = self.entries[0], len(self.entries)
        return first.space.compute(
            Op.LOOK_UP, first.register.bits, a=first.register, entries=count, is_public=is_public
        )


class Workspace:
    """The memory of programs whose numbers have `bits`, and the routines that they share.

    Multiplications find their registers at 0, 1, 2 and 4 times the length of a number.
    """

    def __init__(self, bits: int, *, on_cpu: bool) -> None:
        self.bits, self.on_cpu = bits, on_cpu
        self.field = Field("any")
        self.memory_bits = 0
        self.modulus, self.inverse, self.quotient, spare = self.registers(4)
        self.product = self.register(2 * bits)
        self._temporaries = [spare.register]
        self._routines: dict[tuple[Callable[[], None], Field], Routine] = {}
        self._body: list[Item] = []

    def register(self, bits: int | None = None) -> Number:
        register = Register(bits or self.bits, self.memory_bits)
        self.memory_bits += register.bits
        return Number(self, register)

    def registers(self, count: int) -> list[Number]:
        return [self.register() for _ in range(count)]

    def table(self, entries: int) -> Table:
        return Table(self.registers(entries))

    # Steps.

    def compute(self, op: Op, bits: int, **operands: Any) -> Number:
        result = Register(bits)
        self._body.append(Step(op, bits, self.field, result, **operands))
        return Number(self, result)

    def assign(self, register: Register, value: Register) -> None:
        """The step that has just made the value writes it there, if it can."""
        last = self._body[-1] if self._body else None
        if isinstance(last, Step) and last.result is value and value.address is None:
            overwrites_a_factor = last.op in _NEED_A_PLACE_APART and register.address in (
                each.address for each in (last.a, last.b) if each
            )
            if not overwrites_a_factor:
                self._body[-1] = replace(last, result=register)
                return
        self._body.append(Step(Op.COPY, register.bits, self.field, register, value))

    def zero(self) -> Number:
        return self.compute(Op.CLEAR, self.bits)

    def constant(self, value: int) -> Number:
        return self.compute(Op.CONSTANT, self.bits, values=(value,))

    def constant_at_digit(self, values: Sequence[int], *, is_public: bool = False) -> Number:
        table = {"values": tuple(values), "entries": len(values)}
        return self.compute(Op.LOOK_UP_CONSTANT, self.bits, is_public=is_public, **table)

    def input(self) -> Number:
        return self.compute(Op.INPUT, self.bits)

    def output(self, value: Number) -> None:
        self._body.append(Step(Op.OUTPUT, value.register.bits, self.field, a=value.register))

    def whole_product(self, a: Number, b: Number) -> Number:
        """It lasts until the next multiplication."""
        product = self.product.register
        self._body.append(Step(Op.PRODUCT, self.bits, self.field, product, a.register, b.register))
        return self.product

    def take_digit(self, *sources: Number) -> None:
        """Shift one bit out of each, in turn. The first is the digit's highest."""
        self._take_bits([Op.FIRST_BIT, *[Op.NEXT_BIT] * (len(sources) - 1)], sources)

    def take_change(self, source: Number) -> None:
        """Shift one bit out. The digit is 1 if that differs from the bit taken before."""
        self._take_bits([Op.CHANGED_BIT], [source])

    def _take_bits(self, ops: Sequence[Op], sources: Sequence[Number]) -> None:
        for op, source in zip(ops, sources, strict=True):
            shifted = source.register
            self._body.append(Step(op, self.bits, self.field, shifted, shifted, shifted))
        self._body.append(Step(Op.AWAIT_DIGIT, self.bits, self.field))

    # The modulus.

    def use_field(self, field: Field) -> None:
        assert field.value is not None
        self.field = field
        self.modulus.set(self.constant(field.value))
        if not field.folds:
            self.invert_modulus()

    def invert_modulus(self) -> None:
        """Montgomery's reduction needs 1 / N mod R."""
        if self.on_cpu:
            inverse, modulus = self.inverse.register, self.modulus.register
            self._body.append(Step(Op.INVERT_MODULUS, self.bits, self.field, inverse, modulus))
        elif self.field.value:
            self.inverse.set(self.constant(pow(self.field.value, -1, 1 << self.bits)))
        else:
            # An odd number is its own inverse in three bits. Each Newton step doubles them.
            self.inverse.set(self.modulus)
            with self.repeat((SHORTEST_BITS // 3).bit_length()):
                self._newton_step(SHORTEST_BITS)
            right_bits = SHORTEST_BITS
            while right_bits < self.bits:
                right_bits = min(2 * right_bits, self.bits)
                self._newton_step(right_bits)

    def _newton_step(self, bits: int) -> None:
        modulus, inverse = self.modulus.part(0, bits), self.inverse.part(0, bits)
        excess = modulus.low_product(inverse).low_product(inverse)
        inverse.set(inverse.plain_add(inverse).plain_subtract(excess))

    # Control.

    @contextmanager
    def repeat(self, count: int) -> Iterator[None]:
        with self._recording() as body:
            yield
        self._body.append(Loop(count, body))

    def call(self, function: Callable[[], None]) -> None:
        """The function is recorded once for each field that it is called in."""
        self._body.append(self.routine(function))

    def routine(self, function: Callable[[], None]) -> Routine:
        key = function, self.field
        if key not in self._routines:
            with self._recording() as body:
                function()
            self._routines[key] = Routine(function.__name__.strip("_"), body)
        return self._routines[key]

    @contextmanager
    def _recording(self) -> Iterator[list[Item]]:
        outer, self._body = self._body, []
        yield self._body
        self._place_temporaries(self._body)
        self._body = outer

    def _place_temporaries(self, body: Sequence[Item]) -> None:
        last_use = {
            operand: index
            for index, item in enumerate(body)
            if isinstance(item, Step)
            for operand in (item.a, item.b)
        }
        live: list[Register] = []
        for index, item in enumerate(body):
            if not isinstance(item, Step):
                assert not live, "a temporary cannot outlast a call or a loop"
                continue
            still_live = [each for each in live if last_use[each] > index]
            if item.result and item.result.address is None:
                taken = live if item.op in _NEED_A_PLACE_APART else still_live
                item.result.address = self._free_address({each.address for each in taken})
                still_live.append(item.result)
            live = still_live

    def _free_address(self, taken: set[int | None]) -> int | None:
        if all(each.address in taken for each in self._temporaries):
            self._temporaries.append(self.register().register)
        return next(each.address for each in self._temporaries if each.address not in taken)


# These write words of their result while they still read lower ones of their operands.
_NEED_A_PLACE_APART = (Op.LOW_PRODUCT, Op.KEEP_IF)
