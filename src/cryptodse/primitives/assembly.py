"""Write RISC-V assembly with as many values as you like: this allocates registers and schedules."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

CALLEE_SAVED = ("ra", *(f"s{n}" for n in range(12)))
# gp and tp stay untouched: an interrupt handler may rely on them.
REGISTERS = (*(f"a{n}" for n in range(8)), *(f"t{n}" for n in range(7)), *CALLEE_SAVED)


@dataclass(frozen=True)
class Width:
    """The size of a register, with the instructions that load and store all of one."""

    bytes: int
    load: str
    store: str


RV32, RV64 = Width(4, "lw", "sw"), Width(8, "ld", "sd")

# A virtual value, assigned once, or the name of a register that the allocator does not manage.
Operand = int | str


@dataclass(frozen=True)
class Op:
    """One instruction on virtual registers.

    `text` names the result `{d}` and the sources `{0}`, `{1}`.
    """

    text: str
    result: Operand | None
    sources: tuple[Operand, ...]
    late: bool = False  # its result stalls the next instruction: a load, or an offloaded one
    reads: str | None = None  # memory; different spellings must be different places
    writes: str | None = None

    def must_follow(self, earlier: "Op") -> bool:
        return (
            (earlier.result is not None and earlier.result in (*self.sources, self.result))
            or self.result in earlier.sources
            or (earlier.writes is not None and earlier.writes in (self.reads, self.writes))
            or (self.writes is not None and self.writes == earlier.reads)
        )


class Block:
    """Straight-line code under construction."""

    def __init__(self, width: Width = RV32) -> None:
        self.width = width
        self.ops: list[Op] = []
        self._values = 0

    def value(self) -> int:
        self._values += 1
        return self._values

    def emit(self, text: str, *sources: Operand, late: bool = False) -> int:
        result = self.value()
        self.ops.append(Op(text, result, sources, late))
        return result

    def alu(self, mnemonic: str, first: Operand, second: Operand) -> int:
        return self.emit(f"{mnemonic} {{d}}, {{0}}, {{1}}", first, second)

    def immediate(self, mnemonic: str, source: Operand, constant: int) -> int:
        return self.emit(f"{mnemonic} {{d}}, {{0}}, {constant}", source)

    def load(self, base: Operand, offset: int, width: Width | None = None) -> int:
        result = self.value()
        self.ops.append(_load(result, base, offset, width or self.width))
        return result

    def store(self, value: Operand, base: Operand, offset: int, width: Width | None = None) -> None:
        self.ops.append(_store(value, base, offset, width or self.width))


def _load(result: Operand, base: Operand, offset: int, width: Width) -> Op:
    text = f"{width.load} {{d}}, {offset}({{0}})"
    return Op(text, result, (base,), True, reads=f"{offset}({base})")


def _store(value: Operand, base: Operand, offset: int, width: Width) -> Op:
    text = f"{width.store} {{0}}, {offset}({{1}})"
    return Op(text, None, (value, base), writes=f"{offset}({base})")


class Allocator:
    """Spills the value whose next use is furthest away, to stack slots from `spill_offset` up."""

    def __init__(self, registers: Sequence[str], spill_offset: int) -> None:
        self._registers = registers
        self._spill_offset = spill_offset
        self.frame_bytes = spill_offset

    def assemble(
        self,
        block: Block,
        *,
        inputs: Mapping[int, str],
        outputs: Mapping[int, str],
        hints: Mapping[int, str] | None = None,
    ) -> list[str]:
        """The block's instructions, with `inputs` and `outputs` in the registers given."""
        self._width = width = block.width
        self._uses: dict[Operand, list[int]] = defaultdict(list)
        for index, op in enumerate(block.ops):
            for source in op.sources:
                self._uses[source].append(index)
        for value in outputs:
            self._uses[value].append(len(block.ops))
        self._wishes: dict[Operand, str] = dict([*(hints or {}).items(), *outputs.items()])
        self._reserved = set(self._wishes.values())
        self._place: dict[Operand, str] = dict(inputs.items())
        self._free = [r for r in self._registers if r not in inputs.values()]
        self._slots: dict[Operand, int] = {}
        self._code: list[Op] = []

        for index, op in enumerate(block.ops):
            self._allocate(op, index)
        strays = [value for value, home in outputs.items() if self._place.get(value) != home]
        for value in strays:
            self._spill(value)
        self._code += [_load(outputs[value], "sp", self._slots[value], width) for value in strays]
        scheduled = _fill_stalls(self._code) if width == RV32 else _for_scoreboard(self._code)
        return [op.text.format(*op.sources, d=op.result) for op in scheduled]

    def _allocate(self, op: Op, index: int) -> None:
        values = [source for source in dict.fromkeys(op.sources) if isinstance(source, int)]
        for value in values:
            if value not in self._place:
                register = self._take(value, index)
                self._code.append(_load(register, "sp", self._slots[value], self._width))
        sources = tuple(self._place.get(source, source) for source in op.sources)
        for value in values:
            if self._uses[value][-1] == index:
                self._free.append(self._place.pop(value))
                self._slots.pop(value, None)
        result = None if op.result is None else self._take(op.result, index + 1)
        self._code.append(replace(op, result=result, sources=sources))

    def _take(self, value: Operand, index: int) -> str:
        if not self._free:
            uses = self._uses
            self._spill(max(self._place, key=lambda v: uses[v][bisect_left(uses[v], index)]))
        # Otherwise the register freed longest ago, which leaves the scheduler most freedom.
        wish = self._wishes.get(value)
        register = min(self._free, key=lambda r: (r != wish, r in self._reserved))
        self._free.remove(register)
        self._place[value] = register
        return register

    def _spill(self, value: Operand) -> None:
        if value not in self._place:
            return
        register = self._place.pop(value)
        if value not in self._slots:
            slot = self._spill_offset
            while slot in self._slots.values():
                slot += self._width.bytes
            self._slots[value] = slot
            self.frame_bytes = max(self.frame_bytes, slot + self._width.bytes)
            self._code.append(_store(register, "sp", slot, self._width))
        self._free.append(register)


def _fill_stalls(ops: list[Op], window: int = 24) -> list[Op]:
    """Put an independent instruction between each late result and its first use."""
    ops = list(ops)

    def stalls(first: Op, second: Op) -> bool:
        return first.late and first.result in second.sources

    def total(code: list[Op]) -> int:
        return sum(map(stalls, code, code[1:]))

    for index in range(len(ops) - 1):
        if not stalls(ops[index], ops[index + 1]):
            continue
        low, high = max(0, index - window), min(len(ops), index + window)
        nearby = ops[low:high]
        gap = index + 1 - low
        for source in sorted(range(len(nearby)), key=lambda n: abs(n - gap)):
            filler = nearby[source]
            if source < gap:
                legal = not any(op.must_follow(filler) for op in nearby[source + 1 : gap])
                moved = [*nearby[:source], *nearby[source + 1 : gap], filler, *nearby[gap:]]
            else:
                legal = not any(filler.must_follow(op) for op in nearby[gap:source])
                moved = [*nearby[:gap], filler, *nearby[gap:source], *nearby[source + 1 :]]
            if legal and total(moved) < total(nearby):
                ops[low:high] = moved
                break
    return ops


def _for_scoreboard(ops: list[Op], window: int = 24) -> list[Op]:
    """Take next the first instruction that CVA6 would issue without a stall, or with the least.

    There a load's result takes three cycles, and an offloaded one two. An instruction also waits
    until the last one that wrote its destination has retired, which they do in order.
    """
    waiting, scheduled = list(ops), list[Op]()
    usable, retired = defaultdict[Operand | None, int](int), defaultdict[Operand | None, int](int)
    now = last_retired = 0

    def earliest(index: int) -> int:
        op = waiting[index]
        return max(now, retired[op.result], *(usable[source] for source in op.sources))

    while waiting:
        nearby = range(min(window, len(waiting)))
        free = (n for n in nearby if not any(map(waiting[n].must_follow, waiting[:n])))
        index = min(free, key=earliest)
        issued = earliest(index)
        scheduled.append(op := waiting.pop(index))
        ready = issued + (3 if op.text.startswith("l") else 2 if op.late else 1)
        now, last_retired = issued + 1, max(last_retired, ready + 1)
        if op.result is not None:
            usable[op.result], retired[op.result] = ready, last_retired
    return scheduled


def function(name: str, body: Sequence[str], frame_bytes: int, width: Width = RV32) -> str:
    """A C-callable function that may use all of `REGISTERS`, and `frame_bytes` above sp."""
    size = -(-(frame_bytes + width.bytes * len(CALLEE_SAVED)) // 16) * 16
    places = range(frame_bytes, size, width.bytes)
    saved = [f"{register}, {n}(sp)" for register, n in zip(CALLEE_SAVED, places, strict=False)]
    lines = [
        f'.section .text.{name}, "ax"',
        f".globl {name}",
        f".type {name}, @function",
        ".balign 4",
        f"{name}:",
        f"addi sp, sp, -{size}",
        *(f"{width.store} {place}" for place in saved),
        *body,
        *(f"{width.load} {place}" for place in saved),
        f"addi sp, sp, {size}",
        "ret",
        f".size {name}, . - {name}",
    ]
    # With wider registers this code would assemble, and lose their upper halves.
    xlen = 8 * width.bytes
    guard = f'#if __riscv_xlen != {xlen}\n#error "this tuned code is for RV{xlen}"\n#endif\n'
    return guard + "".join(f"{line}\n" if line.endswith(":") else f"    {line}\n" for line in lines)
