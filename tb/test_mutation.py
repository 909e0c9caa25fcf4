"""The mutation score must not flatter: no real fault may be proved equivalent."""

import json
from dataclasses import dataclass, replace

import pytest
from amaranth import Module, Mux, ResetSignal, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import obi
from cryptodse.interfaces.core import COMMAND
from cryptodse.interfaces.design import Design
from cryptodse.soc.verilog import Generate
from cryptodse.synth.fault_sites import FaultSites
from cryptodse.synth.mutate import PlantFaults, run_yosys_script
from cryptodse.verify.mutation.equivalence import ProveEquivalent
from cryptodse.verify.mutation.observed import ObserveMutants
from cryptodse.verify.mutation.score import (
    MutationScore,
    RunMutants,
    Survivor,
    score_mutants,
)
from scripts.mutate import report
from tb.cv32e40x.subject import AdapterSubject
from tb.designs import MUTATED

HARMLESS = [
    "the payload's reset value",
    "the payload while it is not valid",
    "the address while there is no request",
    "a lane that is not enabled",
    "a counter that nothing reads",
    "a length that the operation does not take",
    "a response that no request has earned",
]
HARMFUL = [
    "one value of the payload",
    "valid's reset value",
    "valid has no reset",
    "ready is a cycle late",
    "an enabled lane",
    "a lane that is not enabled changes in a stall",
    "a response with an error",
    "the sixth response in flight",
    "a difference that passes through three registers",
    "the 3000th cycle",
    "a length that the operation takes",
    "that length with another operation",
    "a pin of no protocol",
]
FAULTS = [*HARMLESS, *HARMFUL]
KEY = 5  # an operation of the toy's, which takes 16 or 24 bytes


class Toy(wiring.Component):
    """Streams and a bus master, with each of `FAULTS` behind the `fault` port."""

    def __init__(self):
        words = stream.Signature(8)
        pins = {"fault": In(8), "irq": Out(1), "cmd": In(stream.Signature(COMMAND))}
        super().__init__({"i": In(words), "o": Out(words), "ram": Out(obi.SIGNATURE), **pins})

    def has(self, fault):
        return self.fault == 1 + FAULTS.index(fault)

    def elaborate(self, platform):
        m = Module()
        self.add_stream(m)
        self.add_master(m)
        self.add_commands(m)
        return m

    def add_stream(self, m):
        i, o, has = self.i, self.o, self.has
        held, valid = Signal(8, reset_less=True), Signal(reset_less=True)
        age, unread, was_valid = Signal(12), Signal(4), Signal()
        first, second, third = Signal(), Signal(), Signal()
        m.d.sync += [
            age.eq(age + 1),
            unread.eq(unread + 1 + has("a counter that nothing reads")),
            was_valid.eq(valid),
            first.eq(has("a difference that passes through three registers") & i.valid),
            second.eq(first),
            third.eq(second),
        ]
        with m.If(o.ready):
            m.d.sync += valid.eq(0)
        with m.If(i.valid & i.ready):
            m.d.sync += [valid.eq(1), held.eq(i.payload)]
        with m.If(ResetSignal()):
            m.d.sync += held.eq(has("the payload's reset value"))
            with m.If(~has("valid has no reset")):
                m.d.sync += valid.eq(has("valid's reset value"))
        wrong = (
            has("the payload while it is not valid") & ~valid
            | has("one value of the payload") & (held == 0xA7)
            | has("the 3000th cycle") & (age == 3000)
            | third
        )
        m.d.comb += [
            i.ready.eq(~valid & ~(has("ready is a cycle late") & was_valid)),
            o.valid.eq(valid),
            o.payload.eq(held ^ wrong),
        ]

    def add_commands(self, m):
        command, has = self.cmd.payload, self.has
        is_key, size = command.operation == KEY, command.in_bytes
        refuses = (
            has("a length that the operation does not take") & is_key & (size == 20)
            | has("a length that the operation takes") & is_key & (size == 24)
            | has("that length with another operation") & ~is_key & (size == 20)
        )
        m.d.comb += self.cmd.ready.eq(~refuses)

    def add_master(self, m):
        ram, has = self.ram, self.has
        owed, phase = Signal(3), Signal()
        m.d.sync += [owed.eq(owed + (ram.req & ram.gnt) - ram.rvalid), phase.eq(~phase)]
        restless = has("a lane that is not enabled changes in a stall") & phase
        m.d.comb += [
            ram.req.eq(owed != 6),
            ram.addr.eq(Mux(has("the address while there is no request") & ~ram.req, 4, 0)),
            ram.we.eq(1),
            ram.be.eq(0b0001),
            ram.wdata[0].eq(has("an enabled lane")),
            ram.wdata[8].eq(has("a lane that is not enabled") | restless),
        ]
        wrong = (
            has("a response that no request has earned") & (owed == 0)
            | has("a response with an error") & ram.err
            | has("the sixth response in flight") & (owed == 6)
        )
        m.d.comb += self.irq.eq(ram.rvalid & ~wrong | has("a pin of no protocol"))


@dataclass(frozen=True)
class GenerateToy(Generate):
    top = "toy"

    def component(self):
        return Toy()


@pytest.mark.parametrize("fault", FAULTS)
def test_only_a_harmless_fault_is_proved_equivalent(cache, fault):
    observed = ObserveMutants(GenerateToy(Design(())), input_sizes=((KEY, (16, 24)),))
    proof = cache.get(ProveEquivalent(observed, 1 + FAULTS.index(fault), frames=20, rounds=8))
    assert proof.facts["proved"] == (fault in HARMLESS)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("adapter", 20),
        *(
            pytest.param(name, 130, marks=pytest.mark.full)
            for name in ("adapter", "mmio", "coprocessor", "dma", "rocc", "mailbox", "keccak-tight")
        ),
    ],
)
def test_no_mutant_that_a_bench_catches_is_proved_equivalent(cache, name, count):
    chosen, numbers = MUTATED[name], tuple(range(1, 1 + count))
    planting = PlantFaults(chosen.unit().source, count, chosen.seed)
    tests = ("back-to-back", "faults", "reset", "long", "directed")
    plan = replace(chosen.plan(tests), mutants=numbers)
    passed = cache.get(RunMutants(replace(chosen.unit(), source=planting), plan)).facts["passed"]
    caught = [number for number in numbers if number not in passed]
    assert len(caught) > count // 2
    observed = ObserveMutants(planting)
    proofs = {n: cache.get(ProveEquivalent(observed, n, frames=6, rounds=8)) for n in caught}
    assert [number for number, proof in proofs.items() if proof.facts["proved"]] == []


@dataclass(frozen=True)
class Idle(AdapterSubject):
    """A subject whose bench only runs a few jobs."""

    def plan(self, tests):
        return super().plan(("power-up",))


def test_a_weak_bench_leaves_survivors(cache):
    real = MUTATED["adapter"]
    strong = score_mutants(cache, real, 20)
    weak = score_mutants(cache, Idle(real.design, real.algorithm, real.workload), 20)
    assert (strong.survivors, strong.equivalent) == ([], weak.equivalent)
    assert len(weak.survivors) == strong.caught - weak.caught > 0


VERILOG = """
module top(input clk, rst, input [1:0] a, output reg [1:0] total);
  wire [1:0] {wire} = total + a;
  always @(posedge clk) total <= rst ? 2'd0 : {wire};
endmodule
"""


@pytest.mark.parametrize("wire", ["_07_", "_123_", "\\$signal$5 "])
def test_a_site_is_named_by_the_source_alone(cache, tmp_path, wire):
    (tmp_path / "top.v").write_text(VERILOG.format(wire=wire))
    listing = "mutate -list 200 -o faults.ys top/t:$*"
    run_yosys_script(
        cache.tools, tmp_path, "read_verilog top.v; proc; opt_clean", listing, "write_json top.json"
    )
    sites = FaultSites(json.loads((tmp_path / "top.json").read_text())["modules"]["top"])
    found = {sites.describe(line)["site"] for line in (tmp_path / "faults.ys").open()}
    assert found == {"add into total", "reset into total", "dff into total"}


@pytest.mark.parametrize(
    ("caught", "missed", "waived", "passes"),
    [(97, 3, True, True), (97, 3, False, False), (125, 4, True, False), (99, 0, True, False)],
)
def test_the_gate_counts_a_waived_survivor_as_a_miss(caught, missed, waived, passes):
    score = MutationScore(caught, 30, [Survivor(1, "mux into total", "inv A[0]")] * missed)
    waivers = {"mux into total": "Why it survives."} if waived else {}
    assert report("subject", score, waivers) == passes
