"""The proofs hold of each core, coupling and bridge, and each rule finds a bug planted for it."""

from dataclasses import dataclass, replace

import pytest

from cryptodse.bundle.wrapper import GenerateTop
from cryptodse.stages.cache import Cache
from cryptodse.synth.aiger import Gates
from cryptodse.verify.formal.cores import CoreRules
from cryptodse.verify.formal.model import Model
from cryptodse.verify.formal.monitor import Rule
from cryptodse.verify.formal.plan import proofs_of, without_bridges
from cryptodse.verify.formal.report import ProofReport, Status
from cryptodse.verify.formal.search import Search
from tb.designs import ALL_AES, ALL_SHA2, subject
from tb.planted import Bug, Planted
from tb.runs import full


def proof(name):
    """`name` is a part, an algorithm, a coupling and any settings."""
    part, *words = name.replace("ALL_AES", ALL_AES).replace("ALL_SHA2", ALL_SHA2).split()
    chosen = subject(*words)
    design = without_bridges(chosen.design)
    exported = [GenerateTop(design, chosen.design.bus, xif).inner for xif in ("cv32e40x", "1.0")]
    return proofs_of(chosen, exported)[part]


def report_of(cache, stage):
    return ProofReport.from_facts(cache.get(stage).facts)


PROBE = "streams mix core"
MMIO = "subsystem mix mmio"
DMA = "subsystem mix dma"
ADAPTER = "subsystem mix coprocessor"
XIF = "bundle-xif mix coprocessor"
AXI_LITE = "bridges mix mmio system.bus=axi"
AXI_BURSTS = "bridges mix rocc system.bus=axi"
AXI_SINGLE = "bridges sha3-256 mailbox system.bus=axi"
AHB = "bridges mix dma system.bus=ahb"
APB = "bridges mix mmio system.bus=apb"
KECCAK = "streams sha3-256 core"
SHA2 = "streams sha-256 core core.algorithms=sha-256,sha-224"
AES = "streams aes-128-gcm core"
IN_CI = [PROBE, MMIO, DMA, ADAPTER, XIF, AXI_LITE, AXI_BURSTS, AHB, APB]
THE_REST = [
    AXI_SINGLE,
    "bridges mix dma",
    "bridges mix dma system.bus=axi system.bus_bits=128",
    "bridges mix dma system.bus=ahb system.bus_bits=64",
    KECCAK,
    f"{KECCAK} core.input_buffer=true system.bus_bits=64",
    f"{KECCAK} core.fold=25",
    f"{KECCAK} core.fold=50 core.offload=permutation",
    f"{KECCAK} core.rounds_per_cycle=2",
    SHA2,
    "streams sha-256 core ALL_SHA2 core.input_buffer=true",
    AES,
    "streams aes-128-ecb core ALL_AES core.datapath_bits=32 system.bus_bits=128",
    "streams chacha20-poly1305 core",
    "streams aes-128-gcm core core.pipelined=true system.bus_bits=128",
    "streams trng core core.conditioner=automaton",
    "subsystem aes-128-ctr dma core.instances=2",
    "subsystem x25519 mmio core.multiplier_bits=16",
    "subsystem sha-256 tight",
    "subsystem aes-128-ctr dma",
    "subsystem mix dma system.bus_bits=128",
    "subsystem mix rocc",
    "subsystem sha-256 mailbox",
    "bundle mix dma",
    "bundle mix dma system.bus=axi",
    "bundle sha-256 mailbox",
    "bundle-xif mix rocc",
]


@pytest.mark.parametrize("name", [*IN_CI, *map(full, THE_REST)])
def test_every_rule_is_proved_and_every_witness_reached(cache, name):
    report = report_of(cache, proof(name))
    assert report.that_are(Status.PROVED)
    assert report.that_are(Status.REACHED)
    assert report.that_are(Status.FAILED) + report.that_are(Status.UNDECIDED) == []


@pytest.mark.full
def test_the_public_key_core_is_proved_but_for_one_rule(cache):
    report = report_of(cache, proof("streams x25519 core core.multiplier_bits=16"))
    assert "constant-time" in [each.rule.name for each in report.that_are(Status.PROVED)]
    open_rules = report.that_are(Status.FAILED) + report.that_are(Status.UNDECIDED)
    assert {(e.rule.name, e.status) for e in open_rules} <= {("command-first", Status.UNDECIDED)}


def bugs_in(module, *rows):
    """Each row is a rule, the design that it is proved of, the right text, and the wrong one."""
    return [(rule, name, Bug(module, right, wrong)) for rule, name, right, wrong in rows]


# fmt: off
BUGS = [
    *bugs_in(
        "verify.probe",
        ("stream.reset on o", PROBE, "input_first = Signal(),", "input_first = Signal(reset_less=True),"),
        ("stream.valid-holds on o", PROBE, "m.If(taken)", "m.If(self.o.valid)"),
        ("stream.payload-holds on o", PROBE, "payload.eq(total)", "payload.eq(total ^ word)"),
        ("stream.independent on o", PROBE, "eq(owed & (resting == 0))", "eq(owed & self.o.ready)"),
        ("command-first", PROBE, "may_step & ~inputs.empty", "may_step"),
        ("constant-time", PROBE, "+ self.extra_delay(word)", "+ (word == 0xC0DE_CAFE)"),
    ),
    *bugs_in(
        "gateware.bus.decoder",
        ("OBI R-2 on data", MMIO, "cpu.rvalid.eq(", "cpu.rvalid.eq(ResetSignal() | "),
        ("OBI R-2 on ram", MMIO, "memory.req.eq(", "memory.req.eq(ResetSignal() | "),
        ("OBI R-26 on ram", MMIO, "memory.req.eq(", "memory.req.eq(memory.gnt & "),
    ),
    *bugs_in("couplings.registers", ("OBI R-5 on data", MMIO, "bus.req & bus.gnt", "bus.req")),
    *bugs_in(
        "gateware.bus.arbiter",
        ("OBI R-3.1 on ram", DMA, "Mux(shared.gnt, following, chosen)", "following"),
        ("OBI in-flight on ram", DMA, " & owners.w_rdy", ""),
    ),
    *bugs_in("couplings.dma.channels", ("OBI R-9 on ram", DMA, "Const(0, len(self._offset))", "self._offset")),
    *bugs_in(
        "soc.dispatcher",
        ("XIF H1b on xif", XIF, "room = ", "cpu.result_valid._reset_less = True; room = "),
        ("XIF H4 on xif", XIF, "m.If(cpu.result_ready)", "m.If(cpu.result_valid)"),
        ("XIF R1c on xif", XIF, " & has_operands", ""),
        ("XIF R1d on xif", XIF, "register_ready.eq(cpu.issue_ready)", "register_ready.eq(1)"),
        ("XIF S1 on xif", XIF, "held.eq(~offer_killed)", "held.eq(1)"),
        ("XIF S2 on xif", XIF, "held & (committed | commits) &", "held &"),
        ("XIF S3 on xif", XIF, "result_we.eq(writes)", "result_we.eq(1)"),
        ("XIF depth on xif", XIF, "(~held | finished) & has_operands", "has_operands"),
    ),
    *bugs_in("bundle.engines", ("XIF commit on xif", XIF, "return self._was_committed,", "return commits,")),
    *bugs_in(
        "cpus.cv32e40x.adapter",
        ("XIF H1a on engines.xif", ADAPTER, "out.issue_valid.eq(", "out.issue_valid.eq(ResetSignal() | "),
        ("XIF H2 on xif", ADAPTER, "eq(out.result_valid)", "eq(out.result_valid & cpu.result_ready)"),
        ("XIF P2 on xif", ADAPTER, "eq(out.result_data)", "eq(out.result_data ^ cpu.rs1)"),
        ("XIF H3 on engines.xif", ADAPTER, "eq(cpu.instr)", "eq(cpu.instr ^ cpu.result_ready << 20)"),
        ("XIF R1a on engines.xif", ADAPTER, "register_id.eq(out.issue_id)", "register_id.eq(out.commit_id)"),
        ("XIF R1b on engines.xif", ADAPTER, "eq(cpu.rs2)", "eq(cpu.rs2 ^ cpu.result_ready)"),
        ("XIF I2 on engines.xif", ADAPTER, "out.issue_id + 1", "out.issue_id - 1"),
        ("XIF window on engines.xif", ADAPTER, "commit_id.eq(out.issue_id)", "commit_id.eq(out.issue_id + 2)"),
        ("XIF C4 on engines.xif", ADAPTER, "eq(cpu.issue_valid & ~out.commit_kill)", "eq(cpu.issue_valid)"),
    ),
    *bugs_in(
        "gateware.bus.axi",
        ("AXI B-reset on registers", AXI_LITE, "axi.bvalid.eq(", "axi.bvalid.eq(ResetSignal() | "),
        ("AXI R-reset on registers", AXI_LITE, "axi.rvalid.eq(", "axi.rvalid.eq(ResetSignal() | "),
        ("AXI B-holds on registers", AXI_LITE, "Mux(is_kept, kept_error, bus.err)", "bus.err"),
        ("AXI R-holds on registers", AXI_LITE, "Mux(is_kept, kept_data, bus.rdata)", "bus.rdata"),
        ("AXI B-order on registers", AXI_LITE, "reads | has_awaddr & has_wdata", "reads | has_awaddr"),
        ("AXI R-order on registers", AXI_LITE, "has_response & ~answers_a_write", "has_response"),
        ("AXI independent on registers", AXI_LITE, "axi.bvalid.eq(", "axi.bvalid.eq(axi.bready & "),
    ),
    *bugs_in(
        "gateware.bus.axi_bursts",
        ("AXI AW-reset on memory", AXI_BURSTS, "can_send = ", "port.awvalid._reset_less = True; can_send = "),
        ("AXI AR-reset on memory", AXI_BURSTS, "has_room = ", "port.arvalid._reset_less = True; has_room = "),
        ("AXI W-reset on memory", AXI_BURSTS, "port.wvalid.eq(unsent != 0)", "port.wvalid.eq(ResetSignal() | (unsent != 0))"),
        ("AXI AW-holds on memory", AXI_BURSTS, "can_send = ~port.awvalid & ", "can_send = "),
        ("AXI AR-holds on memory", AXI_BURSTS, "has_room & ~port.arvalid", "has_room"),
        ("AXI W-holds on memory", AXI_BURSTS, "port.wvalid & port.wready", "port.wvalid"),
        ("AXI last on memory", AXI_BURSTS, "unsent == 1", "unsent <= 2"),
        ("AXI 4-KiB on memory", AXI_BURSTS, "BURST_WORDS - next_word[:_GROUP_BITS]", "BURST_WORDS"),
    ),
    *bugs_in(
        "gateware.bus.ahb",
        ("AHB error on registers", AHB, "fails | second_error_cycle", "fails"),
        ("AHB idle on registers", AHB, "ahb.hsel & ahb.hready", "ahb.hready"),
        ("AHB reset on registers", AHB, "ahb.hreadyout.eq(~unanswered", "ahb.hreadyout.eq(~ResetSignal() & ~unanswered"),
        ("AHB reset on memory", AHB, "Mux(bus.req & (whole", "Mux(ResetSignal() | bus.req & (whole"),
        ("AHB aligned on memory", AHB, "Mux(whole, word_size, _BYTE)", "word_size"),
        ("AHB address-holds on memory", AHB, "bus.req & ahb.hready & is_last", "bus.req & is_last"),
        ("AHB data-holds on memory", AHB, "with m.If(ahb.hready):", "with m.If(ahb.hready | whole):"),
        ("AHB independent on memory", AHB, "Mux(bus.req & (whole", "Mux(ahb.hready & bus.req & (whole"),
    ),
    *bugs_in("gateware.bus.apb", ("APB answer on registers", APB, "bus.rvalid & bus.err", "bus.err")),
]
# The real cores' own leaks, and bugs that take a rare turn of events.
DEEPER_BUGS = [
    *bugs_in("primitives.aes.modes", ("constant-time", AES, '"verdict", ~right.valid', '"verdict", ~right.valid | differs')),
    *bugs_in("primitives.keccak.core", ("constant-time", KECCAK, "header.eq(self.i.payload)", "header.eq(self.i.payload[1:])")),
    *bugs_in("primitives.keccak.core", ("stream.payload-holds on o", f"{KECCAK} core.fold=25", "offers & ~state.busy", "offers")),
    *bugs_in("primitives.sha2.core", ("constant-time", SHA2, "variant).eq(arriving)", "variant).eq(arriving[1:])")),
    *bugs_in("couplings.dma.channels", ("OBI R-3.1 on ram", DMA, "(~self.halt | stalled)", "~self.halt")),
    *bugs_in("gateware.bus.upsizer", ("OBI R-9 on ram", f"{DMA} system.bus_bits=64", "part == n", "part != n")),
    *bugs_in("gateware.bus.axi", ("AXI W-holds on memory", AXI_SINGLE, "data_sent | axi.wvalid & axi.wready", "data_sent | axi.wvalid")),
]
# fmt: on


@pytest.mark.parametrize(
    ("rule", "name", "bug"),
    [*BUGS, *(full(*each) for each in DEEPER_BUGS)],
    ids=[f"{rule} in {bug.module}" for rule, _, bug in BUGS + DEEPER_BUGS],
)
def test_the_rule_finds_its_planted_bug(cache, tmp_path, rule, name, bug):
    right = proof(name)
    (gates,) = replace(right, source=Planted(right.source, bug)).needs()
    model = Model(cache.tools, tmp_path, Gates(cache.get(gates).folder), right.specification)
    if (rule, name, bug) in BUGS:
        model.lemmas.clear()  # they help no search for a shallow bug, and take time
    rules = [each for each in model.goals if each.name == rule][:1]
    (answer,) = Search(cache.tools, tmp_path, model).rules(rules, 240).values()
    assert answer.stimulus
    assert model.aig.simulate(answer.stimulus, [model.goals[rules[0]].broken])[-1] == [1]


def test_every_rule_has_a_planted_bug(cache):
    """One description serves a rule on every port, so one bug is enough for them all."""
    proved = [v.rule for n in IN_CI for v in report_of(cache, proof(n)).that_are(Status.PROVED)]
    planted = {rule for rule, _, _ in BUGS}
    tried = {rule.text for rule in proved if rule.name in planted}
    untried = {rule.name for rule in proved if rule.text not in tried}
    assert untried == {"OBI in-flight on data"}  # which differs from that on `ram` in its number


def test_only_a_decided_proof_is_kept_for_later_commands(cache):
    for stage, is_kept in ((proof(PROBE), True), (replace(proof(PROBE), seconds=0), False)):
        assert bool(report_of(cache, stage).that_are(Status.UNDECIDED)) != is_kept
        entry = cache.entry(stage, [cache.get(each) for each in stage.needs()])
        assert bool(Cache(cache.tools).load(entry)) == is_kept


@dataclass(frozen=True)
class _Overconstrained(CoreRules):
    def add_to(self, monitor):
        super().add_to(monitor)
        monitor.require(Rule("idle", "no command"), ~monitor.port("cmd").valid, of_design=False)


@dataclass(frozen=True)
class _WithFalseLemma(CoreRules):
    def add_to(self, monitor):
        super().add_to(monitor)
        monitor.lemma(~monitor.port("o").valid)


def broken_probe(specification):
    right = proof(PROBE)
    bug = Bug("verify.probe", "m.If(taken)", "m.If(self.o.valid)")
    return replace(right, source=Planted(right.source, bug), specification=specification)


def test_assumptions_that_hide_a_bug_fail_the_witnesses(cache):
    report = report_of(cache, broken_probe(_Overconstrained()))
    assert "stream.valid-holds on o" in [each.rule.name for each in report.that_are(Status.PROVED)]
    failed = [each.rule.name for each in report.that_are(Status.FAILED)]
    assert failed == ["a beat on o", "a beat on i", "a job"]


def test_a_false_lemma_hides_no_bug(cache):
    report = report_of(cache, broken_probe(_WithFalseLemma()))
    assert [each.rule.name for each in report.that_are(Status.FAILED)] == [
        "stream.valid-holds on o"
    ]


def test_no_proof_counts_on_an_initial_value(cache):
    right = proof(PROBE)
    stuck = "stuck = Signal(reset_less=True); m.d.sync += stuck.eq(stuck); taken = "
    bug = Bug("verify.probe", "taken = self.o", f"{stuck}stuck | self.o")
    report = report_of(cache, replace(right, source=Planted(right.source, bug)))
    assert "stream.valid-holds on o" in [each.rule.name for each in report.that_are(Status.FAILED)]


def test_a_secret_that_reaches_the_control_but_no_handshake_is_no_failure(cache):
    """It makes the quick form of the proof fail, which shows nothing."""
    right = proof(PROBE)
    harmless = "eq(owed & (resting == 0) | total[0] & (resting == 15))"  # it never counts so high
    bug = Bug("verify.probe", "eq(owed & (resting == 0))", harmless)
    report = report_of(cache, replace(right, source=Planted(right.source, bug)))
    assert "constant-time" in [each.rule.name for each in report.that_are(Status.PROVED)]
