"""The circuits that compare a mutant with the original.

Two whole copies of a core are too much for a prover, and a harmless fault disturbs little. So
the mutant shares the original's latches, except those that are known to drift. That the shared
ones do stay equal is part of what must be proved.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from cryptodse.synth.aig import FALSE, Aig
from cryptodse.synth.aiger_file import AigerFile


class Miter:
    """Compares mutant `number` in a circuit that has the ports of an `Observer`.

    `drifting` are the indices of the latches that the two do not share. In the files that it
    writes, no output rises once the inputs have broken a rule.
    """

    def __init__(self, observed: AigerFile, number: int, drifting: Sequence[int] = ()) -> None:
        if any(observed.initial_values):
            raise ValueError("the circuit has a latch that does not start at zero")
        self._observed, self._drifting = observed, drifting
        self._graph = graph = Aig()
        given = {theirs: graph.input() for theirs in observed.inputs}
        given |= {theirs: graph.latch() for theirs in observed.latches}
        self._original = graph.add_gates(observed, given | _fault_port(observed, 0))
        for theirs, following in zip(observed.latches, observed.next_states, strict=True):
            graph.latches[given[theirs]] = self._original[following]

        # A drifting latch is kept as its difference from the original, which invariants speak of.
        differences = {index: graph.latch() for index in drifting}
        for index, difference in differences.items():
            theirs = observed.latches[index]
            given[theirs] = graph.xor(given[theirs], difference)
        self._mutant = graph.add_gates(observed, given | _fault_port(observed, number))
        for index, difference in differences.items():
            graph.latches[difference] = self._differs(observed.next_states[index])

    def write(self, path: Path) -> list[list[int]]:
        """Output 0 rises if the two visibly differ. Each further output rises if one of a group
        of shared latches is about to differ, and those groups are returned."""
        observed = self._observed
        by_register: defaultdict[str, list[int]] = defaultdict(list)
        for index in sorted(set(range(len(observed.latches))) - set(self._drifting)):
            if self._differs(observed.next_states[index]) != FALSE:
                name = observed.symbols.get(f"l{index}", [str(index)])[0]
                by_register[name.rpartition("[")[0] or name].append(index)
        groups = [*by_register.values()]
        visible = [each for n, each in enumerate(observed.outputs) if not self._is_legal(n)]
        self._write(path, [visible, *([observed.next_states[n] for n in each] for each in groups)])
        return groups

    def write_bottleneck(self, path: Path) -> None:
        """A simpler claim that implies the other: that the fault never gets through the last gate
        by which all its effects must pass. That leaves out the adders or S-boxes behind it."""
        ends = [*self._observed.outputs, *self._observed.next_states]
        if (gate := self._bottleneck(ends)) is None:
            return self._write(path, [ends])
        # With that gate put right, the ends are the original's. This checks it, at no cost.
        sources = (*self._observed.inputs, *self._observed.latches)
        given = {each: self._mutant[each] for each in sources} | {gate: self._original[gate]}
        mended = self._graph.add_gates(self._observed, given)
        is_sealed = all(mended[each] == self._original[each] for each in ends)
        return self._write(path, [[gate] if is_sealed else ends])

    def _bottleneck(self, ends: Sequence[int]) -> int | None:
        """Walk back from the ends that differ, until the paths that carry a difference meet."""

        def differing(literals: Sequence[int]) -> set[int]:
            return {each & ~1 for each in literals if self._original[each] != self._mutant[each]}

        front = differing(ends)
        for gate, *operands in reversed(self._observed.gates):
            if front == {gate}:
                return gate
            if gate in front:
                front.remove(gate)
                front |= differing(operands)
        return None

    def _differs(self, literal: int) -> int:
        return self._graph.xor(self._original[literal], self._mutant[literal])

    def _is_legal(self, output: int) -> bool:
        return self._observed.symbols[f"o{output}"] == ["legal"]

    def _write(self, path: Path, compared: Sequence[Sequence[int]]) -> None:
        """With an output for each list of the circuit's literals."""
        graph, observed, original = self._graph, self._observed, self._original
        (legal,) = (original[each] for n, each in enumerate(observed.outputs) if self._is_legal(n))
        outputs = [graph.both(legal, graph.any(map(self._differs, each))) for each in compared]
        path.write_bytes(graph.to_aiger(outputs)[0])


def _fault_port(observed: AigerFile, number: int) -> dict[int, int]:
    """The constants that select a mutant."""
    port = {}
    for index, literal in enumerate(observed.inputs):
        name, _, bit = observed.symbols[f"i{index}"][0].removesuffix("]").partition("[")
        if name == "fault":
            port[literal] = number >> int(bit or 0) & 1
    return port
