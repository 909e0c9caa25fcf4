"""`coprocessor`: a core behind CV-X-IF. Custom instructions push and pop CPU registers."""

from amaranth import Module, Mux, Signal, Value

from cryptodse.couplings.posted_port import (
    POLL_MEANING,
    PostedPort,
    is_polled,
    port_for,
    push_pop_transport,
)
from cryptodse.couplings.streaming import StreamingCoupling
from cryptodse.interfaces.attachment import CUSTOM_0, Attachment, Instruction
from cryptodse.interfaces.c_source import defines
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.described import Described
from cryptodse.interfaces.design import Engine, Sources


class Action(Described):
    """An instruction's funct3. Its funct7 is the engine's slot."""

    COMMAND = 0, "issue the command word rs1, with rs2 bytes out"
    PUSH = 1, "push rs1"
    PUSH_PAIR = 2, "push rs1, then rs2"
    RESET = 3, "reset the core, and clear the error"
    POP = 4, "pop into rd"
    STATUS = 5, "the error bit into rd"
    POLL = 6, f"into rd, {POLL_MEANING}"


def encode(action: Action, slot: int) -> Instruction:
    return Instruction(
        name=action.name.lower(),
        opcode=CUSTOM_0,
        funct3=action,
        funct7=slot,
        sources={Action.COMMAND: 2, Action.PUSH: 1, Action.PUSH_PAIR: 2}.get(action, 0),
        writes=action in (Action.POP, Action.STATUS, Action.POLL),
        effect=action.meaning,
    )


def instructions_with(slot: int, *, polled: bool) -> list[Instruction]:
    return [encode(action, slot) for action in Action if polled or action != Action.POLL]


class CoprocessorAttachment(Attachment):
    """A core behind push and pop instructions.

    Moves one word a cycle. An instruction that the core is not ready for waits.
    """

    def __init__(self, core: Core, slot: int) -> None:
        self._port = port_for(core)
        polled = isinstance(self._port, PostedPort)
        super().__init__(instructions=instructions_with(slot, polled=polled), core=core)
        self.stalls.append(self._port.stall)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.port = port = self._port
        execute = self.execute

        def does(action: Action) -> Value:
            return execute.valid & (execute.instr[12:15] == int(action))

        status = does(Action.STATUS) & port.error
        if isinstance(port, PostedPort):
            m.d.comb += port.reads_error.eq(does(Action.STATUS))
            status = Mux(does(Action.POLL), port.poll, status)
        second_word = Signal()
        with m.If(does(Action.PUSH_PAIR) & ~port.stall):
            m.d.sync += second_word.eq(~second_word)
        m.d.comb += [
            port.command.eq(does(Action.COMMAND)),
            port.push.eq(does(Action.PUSH) | does(Action.PUSH_PAIR)),
            port.pop.eq(does(Action.POP)),
            port.reset.eq(does(Action.RESET)),
            port.word.eq(Mux(second_word, execute.rs2, execute.rs1)),
            port.out_bytes.eq(execute.rs2),
            execute.ready.eq(~port.stall & (second_word | ~does(Action.PUSH_PAIR))),
            execute.result.eq(Mux(port.has_popped, port.popped, status)),
        ]
        return m


class Coprocessor(StreamingCoupling):
    """A core that the CPU feeds with custom instructions."""

    name = "coprocessor"
    summary = "core behind CV-X-IF; custom instructions push and pop CPU registers"
    offloads_instructions = True

    def attach(self, core: Core, slot: int) -> Attachment:
        return CoprocessorAttachment(core, slot)

    def instructions(self, engine: Engine, slot: int) -> list[Instruction]:
        return instructions_with(slot, polled=is_polled(engine))

    def transport(self, engine: Engine, slot: int) -> Sources:
        strings = {each.name: f'"{each.assembly}, "' for each in self.instructions(engine, slot)}
        return push_pop_transport(engine, defines(strings, "INSN_"), "coprocessor.h")
