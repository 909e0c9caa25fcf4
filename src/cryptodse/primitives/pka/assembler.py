"""Lay programs out as the tables of one core."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from cryptodse.interfaces.core import Operation
from cryptodse.primitives.pka.microcode.steps import (
    Field,
    Item,
    Loop,
    Op,
    Program,
    Register,
    Routine,
    Step,
    routines_of,
    steps_of,
)
from cryptodse.primitives.pka.microcode.workspace import SHORTEST_BITS
from cryptodse.primitives.pka.passes import Pass, passes_of

UNIT_BITS = 128  # what the addresses in an instruction count
CALL_DEPTH = 2
_CYCLES_TO_MOVE_A_WORD = 8  # at most, on streams that never stall
_CYCLES_OF_CONTROL = 4  # at most, for a call with its return or for one round of a loop


class Control(IntEnum):
    """What an instruction does."""

    STEP = 0
    CALL = 1
    RETURN = 2
    REPEAT = 3  # sets the count of further rounds
    AGAIN = 4  # jumps back while there are any
    HALT = 5


class Instruction(NamedTuple):
    """A step's `first_pass` and `length` are places in their tables. Others have an `argument`."""

    control: Control
    argument: int = 0
    first_pass: int = 0
    length: int = 0
    result: int = 0
    a: int = 0
    b: int = 0


class Microcode:
    """The instructions, passes, lengths and constants of a core with words of `word_bits`.

    The instructions begin by erasing the memory and the digit. A reset starts there, and each
    command ends there.
    """

    def __init__(self, programs: Mapping[Operation, Program], word_bits: int) -> None:
        self.word_bits = word_bits
        self.memory_bits = max(each.memory_bits for each in programs.values())
        mains = [each.routine for each in programs.values()]
        self.modulus_bits = max(step.bits for step in steps_of(mains))
        self.instructions: list[Instruction] = []
        self.passes: list[tuple[Pass, bool]] = []  # each with whether it is its step's last
        self.lengths: list[int] = []  # in words
        self.constants: list[int] = []  # as words
        self._first_passes: dict[tuple[Pass, ...], int] = {}
        self._constant_addresses: dict[tuple[int, tuple[int, ...]], int] = {}
        self._addresses: dict[Routine, int] = {}

        erasing = self._erasing()
        self._emit(erasing)
        self.instructions.append(Instruction(Control.HALT))
        for routine in routines_of(mains):
            self._addresses[routine] = len(self.instructions)
            self._emit(routine.body)
            self.instructions.append(
                Instruction(Control.CALL if routine in mains else Control.RETURN)
            )
        for main in mains:
            _check_nesting(main.body)
        self.entries = {op: self._addresses[each.routine] for op, each in programs.items()}
        self.most_cycles = max(self._cycles([*erasing, main, *erasing]) for main in mains)

    def _erasing(self) -> list[Item]:
        field, zero = Field("any"), Register(SHORTEST_BITS, 0)
        return [
            Step(Op.CLEAR, self.memory_bits, field, Register(self.memory_bits, 0)),
            Step(Op.FIRST_BIT, zero.bits, field, zero, zero, zero),
        ]

    def _emit(self, items: Sequence[Item]) -> None:
        for item in items:
            if isinstance(item, Routine):
                self.instructions.append(Instruction(Control.CALL, self._addresses[item]))
            elif isinstance(item, Loop):
                self.instructions.append(Instruction(Control.REPEAT, item.count - 1))
                start = len(self.instructions)
                self._emit(item.body)
                self.instructions.append(Instruction(Control.AGAIN, start))
            else:
                self.instructions.append(self._instruction_of(item))

    def _instruction_of(self, step: Step) -> Instruction:
        passes, words = passes_of(step), step.bits // self.word_bits
        if passes not in self._first_passes:
            self._first_passes[passes] = len(self.passes)
            self.passes += [(each, n == len(passes)) for n, each in enumerate(passes, 1)]
        if words not in self.lengths:
            self.lengths.append(words)
        return Instruction(
            Control.STEP,
            first_pass=self._first_passes[passes],
            length=self.lengths.index(words),
            result=_address_of(step.result),
            a=self._address_of_constants(step) if step.values else _address_of(step.a),
            b=_address_of(step.b),
        )

    def _address_of_constants(self, step: Step) -> int:
        key, size = (step.bits, step.values), self.word_bits
        if key not in self._constant_addresses:
            self._constant_addresses[key] = len(self.constants) * size // UNIT_BITS
            places = range(0, step.bits, size)
            self.constants += [(value >> n) % (1 << size) for value in step.values for n in places]
        return self._constant_addresses[key]

    def _cycles(self, items: Sequence[Item]) -> int:
        total = 0
        for item in items:
            if isinstance(item, Step):
                words = item.bits // self.word_bits
                total += sum(each.cycles(words) for each in passes_of(item))
                if item.op in (Op.INPUT, Op.OUTPUT):
                    total += words * _CYCLES_TO_MOVE_A_WORD
            else:
                rounds = item.count if isinstance(item, Loop) else 1
                total += rounds * (self._cycles(item.body) + _CYCLES_OF_CONTROL)
        return total


def _address_of(register: Register | None) -> int:
    if register is None:
        return 0
    assert register.address is not None, "a temporary is used after it was set into a register"
    return register.address // UNIT_BITS


def _check_nesting(items: Sequence[Item], calls: int = 0, is_in_a_loop: bool = False) -> None:
    assert calls <= CALL_DEPTH, "the core has no room for so many return addresses"
    for item in items:
        if isinstance(item, Loop):
            assert not is_in_a_loop, "the core has only one loop counter"
            _check_nesting(item.body, calls, is_in_a_loop=True)
        elif isinstance(item, Routine):
            _check_nesting(item.body, calls + 1, is_in_a_loop)
