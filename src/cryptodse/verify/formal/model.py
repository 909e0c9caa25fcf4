"""A design and its monitor as one circuit, with a signal for each thing to decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from amaranth import Signal, Value
from amaranth.back import rtlil  # pyright: ignore[reportAttributeAccessIssue]
from amaranth.hdl._ir import PortDirection  # pyright: ignore[reportAttributeAccessIssue]

from cryptodse.stages.amaranth import elaborating
from cryptodse.synth.aig import TRUE, Aig
from cryptodse.synth.aiger import Gates, Signals, blast_rtlil
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.formal.monitor import Monitor, Rule, Secret, Specification


@dataclass(frozen=True)
class Goal:
    """One question for the model checker.

    `broken` is true when a rule is broken, and every assumption has held so far.

    `suspect` is true no later than that, and is easier to rule out. That it can be true shows
    nothing. `scopes` are the signals for a trace.
    """

    broken: int
    suspect: int
    scopes: dict[str, Signals]


class Model:
    """A design and its monitor, as one graph of gates.

    Reset is high in the first cycle, and free from then on, like every other input.

    `datapath` are the latches whose values the proofs will probably not need to know.
    """

    def __init__(
        self, tools: Toolchain, folder: Path, design: Gates, specification: Specification
    ) -> None:
        self.aig = aig = Aig()
        self.first_cycle = aig.latch(TRUE) ^ 1
        later_reset = aig.input()
        self._reset = aig.any([self.first_cycle, later_reset])
        self._design = design.place(aig, {"rst": [self._reset]}, self.first_cycle)
        self._ports = {name: bits for name, bits in self._design.ports.items() if name != "clk"}
        self._signals = self._design.registers | self._ports

        registers = self._design.registers.items()
        wide = (bits for name, bits in registers if specification.is_datapath(name, len(bits)))
        nodes = aig.cone((bit for bits in wide for bit in bits), through_latches=False)
        self.datapath = {node for node in nodes if node in aig.latches} - {self.first_cycle ^ 1}

        monitor, outputs = self._add_monitor(tools, folder, specification)
        self.assumptions, self.left_out = [*monitor.assumptions], monitor.left_out
        self._legal = aig.always(aig.all(outputs["assumptions"]))
        self.lemmas = [aig.any([self._legal ^ 1, holds]) for holds in outputs["lemmas"]]
        self.goals: dict[Rule, Goal] = {}
        for rule, holds in zip(monitor.assertions, outputs["assertions"], strict=True):
            self._add_goal(rule, holds ^ 1)
        for rule, (sources, sinks) in monitor.no_paths.items():
            self._add_goal(rule, self._has_path(self._bits(sources), self._bits(sinks)))
        if monitor.secret:
            self._add_second_run(monitor.secret, outputs["public"])
        undisturbed = aig.both(self._legal, aig.always(later_reset ^ 1))
        self.witnesses = {
            rule: aig.both(undisturbed, happens)
            for rule, happens in zip(monitor.witnesses, outputs["witnesses"], strict=True)
        }

    def _add_monitor(
        self, tools: Toolchain, folder: Path, specification: Specification
    ) -> tuple[Monitor, Signals]:
        with elaborating:
            monitor = Monitor(self._signals)
            specification.add_to(monitor)
            groups: dict[str, Sequence[Value]] = {
                "assertions": [*monitor.assertions.values()],
                "assumptions": [*monitor.assumptions.values()],
                "lemmas": monitor.lemmas,
                "witnesses": [*monitor.witnesses.values()],
                "public": [*monitor.secret.public] if monitor.secret else [],  # pyright: ignore
            }
            inputs = {f"watched{n}": name for n, name in enumerate(monitor.watched)}
            ports: dict[str, Any] = {
                port: (monitor.watched[name], PortDirection.Input) for port, name in inputs.items()
            }
            for name, bits in groups.items():
                output = Signal(len(bits), name=name)
                monitor.m.d.comb += [output[n].eq(bit.bool()) for n, bit in enumerate(bits)]
                ports[name] = output, PortDirection.Output
            text = rtlil.convert(monitor.m, ports=ports, emit_src=False)
        (folder / "monitor.il").write_text(text)
        driven = {port: self._signals[name] for port, name in inputs.items()} | {
            "rst": [self._reset]
        }
        placed = blast_rtlil(tools, folder, "monitor.il").place(self.aig, driven, self.first_cycle)
        return monitor, {name: placed.ports[name] if bits else [] for name, bits in groups.items()}

    def _bits(self, names: Sequence[str]) -> list[int]:
        return [bit for name in names for bit in self._ports[name]]

    def _add_goal(self, rule: Rule, violation: int) -> None:
        broken = self.aig.both(self._legal, violation)
        self.goals[rule] = Goal(broken, broken, {"design": self._signals})

    def _has_path(self, sources: Sequence[int], sinks: Sequence[int]) -> int:
        """Whether other values of `sources` would change `sinks` in this cycle."""
        aig = self.aig
        otherwise = aig.substituted(sinks, {source: aig.input() for source in sources})
        return aig.both(self._reset ^ 1, aig.differ(sinks, otherwise))

    def _add_second_run(self, secret: Secret, public: Sequence[int]) -> None:
        """Self-composition: a copy of the design gets the same inputs, but for the secret ones.

        Only the latches that a secret can reach are copied. The runs cannot part before a secret
        changes an output, or one of the latches that the outputs depend on. That is the suspect,
        and it needs no second copy of the state.
        """
        aig, observed = self.aig, self._bits(secret.observed)
        others = {bit: aig.input() for bit in self._design.undefined}
        for bit, is_public in zip(self._ports[secret.port], public, strict=True):
            others[bit] = aig.mux(is_public, bit, aig.input())

        def differ(bits: Sequence[int], copies: Sequence[int]) -> int:
            return aig.both(self._legal, aig.differ(bits, copies))

        control = [aig.latches[latch] for latch in aig.latches_reached(others, observed)]
        exposed = [*observed, *control]
        suspect = differ(exposed, aig.substituted(exposed, others))

        shown = [bit for bits in self._signals.values() for bit in bits]
        latches = aig.latches_reached(others, [self._legal, *shown])
        others |= {latch: aig.latch() for latch in latches}
        originals = [self._legal, *shown, *(aig.latches[latch] for latch in latches)]
        copy = dict(zip(originals, aig.substituted(originals, others), strict=True))
        aig.latches.update({others[latch]: copy[aig.latches[latch]] for latch in latches})
        parted = differ(observed, [copy[bit] for bit in observed])
        second = {name: [copy[bit] for bit in bits] for name, bits in self._signals.items()}
        self.goals[secret.rule] = Goal(
            aig.all([parted, copy[self._legal], self._reset ^ 1]),
            suspect,
            {"first_run": self._signals, "second_run": second},
        )
