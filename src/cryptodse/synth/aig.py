"""A sequential circuit as an and-inverter graph, the form in which ABC takes it.

A literal is twice a node's number, plus one if it is inverted. Node 0 is the constant false.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce

from cryptodse.synth.aiger_file import AigerFile

FALSE, TRUE = 0, 1
Inputs = Mapping[int, int]  # the values of the inputs in one cycle; a missing one is 0


class Aig:
    """Inputs, two-input AND gates, and latches that start at 0. A gate follows what it reads."""

    def __init__(self) -> None:
        self.latches: dict[int, int] = {}  # each with its next value
        self._gates: dict[int, tuple[int, int]] = {}
        self._by_operands: dict[tuple[int, int], int] = {}
        self._last = FALSE

    def input(self) -> int:
        self._last += 2
        return self._last

    def latch(self, following: int = FALSE) -> int:
        latch = self.input()
        self.latches[latch] = following
        return latch

    def both(self, one: int, other: int) -> int:
        low, high = operands = (one, other) if one < other else (other, one)
        if low == FALSE or low == high ^ 1:
            return FALSE
        if low in (TRUE, high):
            return high
        if operands not in self._by_operands:
            self._by_operands[operands] = gate = self.input()
            self._gates[gate] = operands
        return self._by_operands[operands]

    def all(self, literals: Iterable[int]) -> int:
        return reduce(self.both, literals, TRUE)

    def any(self, literals: Iterable[int]) -> int:
        return self.all(literal ^ 1 for literal in literals) ^ 1

    def mux(self, select: int, if_set: int, if_clear: int) -> int:
        if if_set == if_clear:
            return if_set
        return self.any([self.both(select, if_set), self.both(select ^ 1, if_clear)])

    def xor(self, one: int, other: int) -> int:
        return self.mux(one, other ^ 1, other)

    def differ(self, ones: Sequence[int], others: Sequence[int]) -> int:
        return self.any(self.xor(a, b) for a, b in zip(ones, others, strict=True))

    def always(self, literal: int) -> int:
        """True while `literal` has been true in every cycle up to and including this one."""
        broken = self.latch()
        so_far = self.both(literal, broken ^ 1)
        self.latches[broken] = so_far ^ 1
        return so_far

    def add_gates(self, circuit: AigerFile, given: Mapping[int, int]) -> dict[int, int]:
        """Add the circuit's gates, and return what each of its literals has become.

        `given` has the literals for its inputs and latches, and for any gate to be replaced.
        """
        ours = {FALSE: FALSE, TRUE: TRUE}
        for theirs, literal in given.items():
            ours[theirs], ours[theirs ^ 1] = literal, literal ^ 1
        for theirs, one, other in circuit.gates:
            if theirs not in given:
                literal = self.both(ours[one], ours[other])
                ours[theirs], ours[theirs ^ 1] = literal, literal ^ 1
        return ours

    def cone(
        self, roots: Iterable[int], *, through_latches: bool, cut: Collection[int] = ()
    ) -> list[int]:
        """The nodes that `roots` depend on, in order. It ends at the latches in `cut`."""
        found = {FALSE}
        waiting = [*roots]
        while waiting:
            node = waiting.pop() & ~1
            if node not in found:
                found.add(node)
                if node in self._gates:
                    waiting += self._gates[node]
                elif through_latches and node in self.latches and node not in cut:
                    waiting.append(self.latches[node])
        return sorted(found)[1:]

    def inputs_among(self, nodes: Iterable[int]) -> list[int]:
        return [node for node in nodes if node not in self._gates and node not in self.latches]

    def latches_reached(self, sources: Collection[int], roots: Iterable[int]) -> list[int]:
        """The latches that lie on a path from one of `sources` to one of `roots`."""
        readers: dict[int, list[int]] = {}
        for node in self.cone(roots, through_latches=True):
            operands = [self.latches[node]] if node in self.latches else self._gates.get(node, ())
            for operand in operands:
                readers.setdefault(operand & ~1, []).append(node)
        reached: set[int] = set()
        waiting = [*sources]
        while waiting:
            if (node := waiting.pop()) not in reached:
                reached.add(node)
                waiting += readers.get(node, ())
        return sorted(reached & self.latches.keys())

    def substituted(self, roots: Sequence[int], replaced: Mapping[int, int]) -> list[int]:
        """What `roots` would be in this cycle, with other values for some inputs and latches."""
        copies = dict(replaced)

        def copy(literal: int) -> int:
            return copies.get(literal & ~1, literal & ~1) ^ literal & 1

        for node in self.cone(roots, through_latches=False):
            if operands := self._gates.get(node):
                copies[node] = self.both(copy(operands[0]), copy(operands[1]))
        return [copy(root) for root in roots]

    def simulate(self, stimulus: Sequence[Inputs], watched: Sequence[int]) -> list[list[int]]:
        """The values of `watched` in each cycle."""
        nodes = self.cone(watched, through_latches=True)
        inputs = self.inputs_among(nodes)
        gates = [(node, *self._gates[node]) for node in nodes if node in self._gates]
        state = {node: 0 for node in nodes if node in self.latches}
        values = bytearray(b"\0\1" * (self._last // 2 + 1))  # by literal
        cycles = []
        for given in stimulus:
            for node, value in (state | {node: given.get(node, 0) for node in inputs}).items():
                values[node], values[node + 1] = value, value ^ 1
            for node, one, other in gates:
                values[node] = value = values[one] & values[other]
                values[node + 1] = value ^ 1
            cycles.append([values[literal] for literal in watched])
            state = {node: values[self.latches[node]] for node in state}
        return cycles

    def to_aiger(
        self, outputs: Sequence[int], cut: Collection[int] = ()
    ) -> tuple[bytes, list[int]]:
        """The cone of `outputs` as a binary AIGER file, and that file's inputs in order.

        The latches in `cut` become inputs.
        """
        nodes = self.cone(outputs, through_latches=True, cut=cut)
        inputs = self.inputs_among(nodes) + [node for node in nodes if node in cut]
        latches = [node for node in nodes if node in self.latches and node not in cut]
        gates = [node for node in nodes if node in self._gates]
        numbers = {node: 2 * n for n, node in enumerate([FALSE, *inputs, *latches, *gates])}

        def renumbered(literal: int) -> int:
            return numbers[literal & ~1] | literal & 1

        lines = [f"aig {len(nodes)} {len(inputs)} {len(latches)} {len(outputs)} {len(gates)}"]
        lines += [
            str(renumbered(each)) for each in (*map(self.latches.__getitem__, latches), *outputs)
        ]
        data = bytearray("\n".join([*lines, ""]).encode())
        for gate in gates:
            low, high = sorted(map(renumbered, self._gates[gate]))
            for delta in (numbers[gate] - high, high - low):
                while delta >= 0x80:
                    data.append(delta & 0x7F | 0x80)
                    delta >>= 7
                data.append(delta)
        return bytes(data), inputs
