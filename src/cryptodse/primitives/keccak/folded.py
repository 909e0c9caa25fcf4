"""The Keccak state in LUT-RAM, worked on a lane or half a lane at a time."""

from collections.abc import Callable, Sequence
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from cryptodse.gateware.logic import choose, lookup, named
from cryptodse.primitives.keccak.constants import PI_SOURCES, ROTATIONS, ROUND_CONSTANTS, ROUNDS

FOLDS = (25, 50)
_WORDS = 50
# Column by column, so that each column's parity is ready as its last lane goes by.
_ORDER = [(x, y) for x in range(5) for y in range(5)]


def permutation_cycles(fold: int) -> int:
    rotating = 75 if fold == 50 else 25  # by halves, a lane takes three cycles
    return fold + ROUNDS * (rotating + fold)


class FoldedState(wiring.Component):
    """Keccak's state in LUT-RAM, with a datapath of one lane or half a lane.

    It serves the core as `RingState` does, but by address: word `position`, or while `copying`
    each word in turn. `clear` keeps it busy too.

    A first pass finds the columns' parities. Each round then makes two: theta, rho and pi into a
    second memory; and chi and iota back, with the next parities. To rotate a lane by halves takes
    three cycles, the first only to fetch the bits that wrap around.
    """

    position: Signal
    copying: Signal
    clear: Signal
    shift: Signal
    data: Signal
    head: Signal
    permute: Signal
    busy: Signal

    def __init__(self, *, fold: int) -> None:
        self._halved, self._bits = fold == 50, 1600 // fold
        controls = {name: In(1) for name in ("copying", "clear", "shift", "permute")}
        words = {"position": In(range(_WORDS)), "data": In(32), "head": Out(32), "busy": Out(1)}
        super().__init__(controls | words)

    def elaborate(self, platform: object) -> Module:
        self._m = m = Module()
        bits, halved = self._bits, self._halved
        self._step, self._tick = Signal(5, name="step"), Signal(2 if halved else 0, name="tick")
        half = self._tick[:1]
        clearing, summing, rotating, mixing, number = self._add_sequence()
        lane = self._for_lane("lane", 5, lambda x, y: x + 5 * y)
        amount = self._for_lane("amount", 6, lambda x, y: ROTATIONS[x + 5 * y])
        source_half = (half ^ ~amount[5])[: len(half)]

        copied = Signal(range(_WORDS))
        with m.If(self.shift):
            m.d.sync += copied.eq(Mux(self.copying & (copied != _WORDS - 1), copied + 1, 0))
        word = named(m, "word", Mux(self.copying, copied, self.position))
        inner = Cat(Mux(rotating, source_half, half)[: len(half)], lane)
        address = named(m, "address", Mux(self.busy, inner, word if halved else word[1:]))
        state, (stored,) = self._add_memory("state", 25, [address])
        m.d.comb += self.head.eq(stored if halved else stored.word_select(word[0], 32))

        def beside(offset: int) -> Value:
            return self._for_lane(f"beside{offset}", 5, lambda x, y: (x + offset) % 5 + 5 * y)

        def column(offset: int) -> Value:
            return self._for_lane(f"column{offset % 5}", 3, lambda x, y: (x + offset) % 5)

        before, after = column(-1), column(1)
        places = [Cat(source_half, before), Cat(source_half, after)]
        if halved:
            places.append(Cat(~source_half, after))
        parities, (left, right, *wrapping) = self._add_memory("parities", 5, places)
        theta = named(
            m, "theta", stored ^ left ^ Cat((wrapping[0] if halved else right)[-1], right[:-1])
        )
        moved, (a, b, c) = self._add_memory(
            "moved", 25, [Cat(half, n) for n in (lane, beside(1), beside(2))]
        )
        target = self._for_lane("target", 5, lambda x, y: PI_SOURCES.index(x + 5 * y))
        m.d.comb += [
            moved.en.eq(rotating),  # what the first of three cycles writes, the last overwrites
            moved.addr.eq(Cat(~half, target)),
            moved.data.eq(self._rotated(theta, amount)),
        ]

        constant = lookup(m, "constants", ROUND_CONSTANTS, 64, number).word_select(half, bits)
        chi = a ^ ~b & c ^ Mux(self._step == 0, constant, 0)
        given = self.data if halved else Cat(Mux(word[0], 0, self.data), Mux(word[0], self.data, 0))
        value = named(m, "value", Mux(mixing, chi, Mux(clearing, 0, stored ^ given)))
        m.d.comb += [state.addr.eq(address), state.data.eq(value)]
        m.d.comb += state.en.eq(self.shift | clearing | mixing)

        sums = Signal(64)  # the column so far; by halves, the one that is due lies lowest
        is_first = self._for_lane("is_first", 1, lambda x, y: y == 0)
        total = named(m, "total", Mux(is_first, 0, sums[:bits]) ^ value)
        m.d.sync += sums.eq(Cat(sums[bits:], total))
        m.d.comb += [parities.addr.eq(Cat(half, column(0))), parities.data.eq(total)]
        m.d.comb += parities.en.eq(summing | mixing)
        return m

    def _add_sequence(self) -> tuple[Signal, Signal, Signal, Signal, Signal]:
        """One flag for each pass, and the round's number."""
        m, step, tick = self._m, self._step, self._tick
        clearing = Signal()
        summing = Signal()
        rotating = Signal()
        mixing = Signal()
        number = Signal(range(ROUNDS))
        lane_ends = tick == Mux(rotating, 2, 1) if self._halved else Const(1)
        with m.If(~self.busy):
            m.d.sync += [clearing.eq(self.clear), summing.eq(self.permute), number.eq(0)]
            m.d.sync += self.busy.eq(self.clear | self.permute)
        with m.Elif(~lane_ends):
            m.d.sync += tick.eq(tick + 1)
        with m.Elif(step != len(_ORDER) - 1):
            m.d.sync += [tick.eq(0), step.eq(step + 1)]
        with m.Else():
            again = summing | mixing & (number != ROUNDS - 1)
            m.d.sync += [tick.eq(0), step.eq(0), clearing.eq(0), summing.eq(0)]
            m.d.sync += [rotating.eq(again), mixing.eq(rotating), self.busy.eq(again | rotating)]
            m.d.sync += number.eq(number + mixing)
        return clearing, summing, rotating, mixing, number

    def _for_lane(self, name: str, bits: int, value: Callable[[int, int], int]) -> Value:
        return lookup(self._m, name, [int(value(x, y)) for x, y in _ORDER], bits, self._step)

    def _add_memory(self, name: str, lanes: int, reads: Sequence[Value]) -> tuple[Any, list[Value]]:
        depth = lanes * 64 // self._bits
        self._m.submodules[name] = memory = Memory(shape=self._bits, depth=depth, init=[])
        ports = [memory.read_port(domain="comb") for _ in reads]
        self._m.d.comb += [port.addr.eq(at) for port, at in zip(ports, reads, strict=True)]
        return memory.write_port(), [port.data for port in ports]

    def _rotated(self, part: Value, amount: Value) -> Value:
        m, bits = self._m, self._bits
        if self._halved:
            lower = Signal(bits)
            m.d.sync += lower.eq(part)
            window = Cat(lower[1:], part)
            for low, size in ((3, 2), (1, 2), (0, 1)):
                steps = [n << low for n in range(1 << size)]
                ways = [window[steps[-1] - step : len(window) - step] for step in steps]
                window = choose(m, f"shifted{low}", amount[low : low + size], ways)
            return window
        for low in (0, 2, 4):
            ways = [part.rotate_left(n << low) for n in range(4)]
            part = choose(m, f"rotated{low}", amount[low : low + 2], ways)
        return part
