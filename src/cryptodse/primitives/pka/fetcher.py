"""The part of the core that runs through the microcode."""

from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import lookup
from cryptodse.interfaces.core import OPERATION_BITS
from cryptodse.primitives.pka.assembler import CALL_DEPTH, Control, Instruction, Microcode

_CONTROL_BITS = max(Control).bit_length()


def step_layout(microcode: Microcode) -> data.StructLayout:
    """Each field is as wide as its largest value."""
    fields = ("result", "a", "b", "first_pass", "length")
    largest = {name: max(getattr(each, name) for each in microcode.instructions) for name in fields}
    return data.StructLayout({name: value.bit_length() for name, value in largest.items()})


class Fetcher(wiring.Component):
    """Follows calls and loops, and gives the steps between them, one in two cycles at most.

    It runs ahead of the arithmetic, which hides its own cycles. At a halt it takes an operation
    from `start`. One that it does not know only erases the memory.
    """

    start: stream.Interface
    steps: stream.Interface

    def __init__(self, microcode: Microcode) -> None:
        self._microcode, self._layout = microcode, step_layout(microcode)
        super().__init__(
            {
                "start": In(stream.Signature(OPERATION_BITS)),
                "steps": Out(stream.Signature(self._layout)),
            }
        )

    def _encoded(self, instruction: Instruction) -> int:
        """An argument takes the place of a step's fields."""
        fields: Any = {name: getattr(instruction, name) for name, _ in self._layout}
        rest = self._layout.const(fields).as_bits() | instruction.argument
        return rest << _CONTROL_BITS | instruction.control

    def elaborate(self, platform: object) -> Module:
        m = Module()
        instructions = self._microcode.instructions
        most_rounds = max(each.argument for each in instructions if each.control == Control.REPEAT)
        counter = Signal(range(len(instructions)))
        returns = [Signal.like(counter, name=f"return{n}") for n in range(CALL_DEPTH)]
        rounds = Signal(range(most_rounds + 1))
        is_fetched = Signal()  # the instruction is the counter's
        control = Signal(_CONTROL_BITS)
        rest = Signal(self._layout.size, reset_less=True)
        words = [*map(self._encoded, instructions)]
        m.d.sync += [
            Cat(control, rest).eq(lookup(m, "microcode", words, len(control) + len(rest), counter)),
            is_fetched.eq(1),
        ]
        m.d.comb += self.steps.payload.eq(rest)

        following = Signal.like(counter)
        m.d.comb += following.eq(counter + 1)

        def go_to(address: Signal | int) -> None:
            m.d.sync += [counter.eq(address), is_fetched.eq(0)]

        with m.If(is_fetched), m.Switch(control):
            with m.Case(Control.STEP):
                m.d.comb += self.steps.valid.eq(1)
                with m.If(self.steps.ready):
                    go_to(following)
            with m.Case(Control.CALL):
                m.d.sync += Cat(returns).eq(Cat(following, *returns))
                go_to(rest)
            with m.Case(Control.RETURN):
                m.d.sync += Cat(returns[:-1]).eq(Cat(returns[1:]))
                go_to(returns[0])
            with m.Case(Control.REPEAT):
                m.d.sync += rounds.eq(rest)
                go_to(following)
            with m.Case(Control.AGAIN):
                m.d.sync += rounds.eq(rounds - 1)
                with m.If(rounds == 0):
                    go_to(following)
                with m.Else():
                    go_to(rest)
            with m.Default():
                m.d.comb += self.start.ready.eq(1)
                with m.If(self.start.valid), m.Switch(self.start.payload):
                    for operation, entry in self._microcode.entries.items():
                        with m.Case(operation.code):
                            go_to(entry)
                    with m.Default():
                        go_to(0)
        return m
