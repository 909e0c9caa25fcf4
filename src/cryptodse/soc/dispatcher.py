"""The coprocessor side of CV-X-IF 1.0, shared by every engine that has instructions."""

from collections.abc import Sequence
from itertools import combinations

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import xif
from cryptodse.interfaces.attachment import ExecutePort, Instruction, execute_signature


class Dispatcher(wiring.Component):
    """The front end that gives a design's custom instructions to their units.

    Holds one instruction until its verdict, and hands it to its unit only if it is committed.

    Sustains one instruction a cycle, with results in order, one cycle after the commit. An
    instruction that writes no register is answered without waiting for its unit, so the CPU runs
    on. Ids in flight must span less than half the id space.

    One instruction is `held` from its issue. A verdict either kills it, or makes it `committed`. It
    is then `executing` until its unit has `finished`, and is `answered` once its result has gone
    into the result register.

    For a CPU that offers an instruction a stage later and wants its result `at_once`, there is no
    result register: the result is given in the cycle of the commit, if the CPU is ready for it.
    """

    cpu: xif.Port
    units: list[ExecutePort]

    def __init__(
        self, *, units: Sequence[Sequence[Instruction]], bits: int = 32, at_once: bool = False
    ) -> None:
        self._units, self._bits, self._at_once = units, bits, at_once
        self._instructions = [instruction for unit in units for instruction in unit]
        for one, other in combinations(self._instructions, 2):
            if one.overlaps(other):
                raise ValueError(f"instructions {one.name} and {other.name} share an encoding")
        executes = Out(execute_signature(bits)).array(len(units))
        super().__init__({"cpu": In(xif.signature(bits)), "units": executes})

    def _verdict_on(self, instruction_id: Value) -> tuple[Value, Value]:
        """Whether this cycle commits or kills the id. Commits cover older ids, kills younger."""
        cpu, top = self.cpu, xif.ID_BITS - 1
        commits = cpu.commit_valid & ~cpu.commit_kill & ~(cpu.commit_id - instruction_id)[top]
        kills = cpu.commit_valid & cpu.commit_kill & ~(instruction_id - cpu.commit_id)[top]
        return commits, kills

    def _verdict_on_offer(self, m: Module) -> tuple[Value, Value]:
        """The same for the instruction on offer, whose verdict may come while it still waits."""
        cpu = self.cpu
        verdict = Signal(2)
        earlier = Signal(2)
        earlier_id = Signal(xif.ID_BITS)
        with m.If(earlier.any() & (earlier_id == cpu.issue_id)):
            m.d.comb += verdict.eq(earlier)
        with m.Else():
            m.d.comb += verdict.eq(Cat(self._verdict_on(cpu.issue_id)))
        m.d.sync += [earlier.eq(0), earlier_id.eq(cpu.issue_id)]
        with m.If(cpu.issue_valid & ~cpu.issue_ready):
            m.d.sync += earlier.eq(verdict)
        return verdict[0], verdict[1]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu = self.cpu

        def offers(instructions: Sequence[Instruction]) -> Value:
            return Cat(each.matches(cpu.issue_instr) for each in instructions).any()

        held = Signal()
        committed = Signal()
        answered = Signal()
        writes = Signal()
        held_id = Signal(xif.ID_BITS)
        owner = Signal(len(self.units))
        instr = Signal(32)
        rs1 = Signal(self._bits)
        rs2 = Signal(self._bits)

        commits, kills = self._verdict_on(held_id)
        room = cpu.result_ready if self._at_once else ~cpu.result_valid | cpu.result_ready
        executing = Signal()
        finished = Signal()
        result = Signal(self._bits)
        m.d.comb += executing.eq(held & (committed | commits) & (room | answered))
        for index, unit in enumerate(self.units):
            mine = owner[index] if len(self.units) > 1 else 1
            m.d.comb += [
                unit.valid.eq(executing & mine),
                unit.instr.eq(instr),
                unit.rs1.eq(rs1),
                unit.rs2.eq(rs2),
            ]
            with m.If(mine):
                m.d.comb += [finished.eq(executing & unit.ready), result.eq(unit.result)]

        answers = executing & ~answered & (finished | ~writes)
        answer = [
            cpu.result_id.eq(held_id),
            cpu.result_data.eq(result),
            cpu.result_rd.eq(instr[7:12]),
            cpu.result_we.eq(writes),
        ]
        if self._at_once:
            m.d.comb += [cpu.result_valid.eq(answers), *answer]
            with m.If(answers):
                m.d.sync += answered.eq(1)
        else:
            with m.If(cpu.result_ready):
                m.d.sync += cpu.result_valid.eq(0)
            with m.If(answers):
                m.d.sync += [answered.eq(1), cpu.result_valid.eq(1), *answer]
        with m.If(commits):
            m.d.sync += committed.eq(1)
        with m.If(finished | kills & ~committed):
            m.d.sync += held.eq(0)

        known = self._instructions
        reads = Cat(offers([each for each in known if each.sources > n]) for n in range(2))
        has_operands = (cpu.issue_register_read & ~cpu.register_rs_valid) == 0
        m.d.comb += [
            cpu.issue_accept.eq(offers(known)),
            cpu.issue_writeback.eq(offers([each for each in known if each.writes])),
            cpu.issue_register_read.eq(reads),
            cpu.issue_ready.eq(~cpu.issue_accept | (~held | finished) & has_operands),
            cpu.register_ready.eq(cpu.issue_ready),
        ]
        offer_committed, offer_killed = self._verdict_on_offer(m)
        with m.If(cpu.issue_valid & cpu.issue_ready & cpu.issue_accept):
            m.d.sync += [
                held.eq(~offer_killed),
                committed.eq(offer_committed),
                answered.eq(0),
                writes.eq(cpu.issue_writeback),
                held_id.eq(cpu.issue_id),
                owner.eq(Cat(map(offers, self._units))),
                instr.eq(cpu.issue_instr),
                rs1.eq(cpu.register_rs1),
                rs2.eq(cpu.register_rs2),
            ]
        return m
