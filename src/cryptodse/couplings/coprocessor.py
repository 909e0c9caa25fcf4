"""`coprocessor`: a core behind CV-X-IF. Custom instructions push and pop CPU registers."""

from amaranth import Module, Mux, Signal, Value

from cryptodse.couplings.host_port import HostPort
from cryptodse.couplings.streaming import FOLDER, StreamingCoupling
from cryptodse.interfaces.attachment import CUSTOM_0, Attachment, Instruction
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.described import Described
from cryptodse.interfaces.design import Engine, Sources
from cryptodse.resources import read_files


class Action(Described):
    """An instruction's funct3. Its funct7 is the engine's slot."""

    COMMAND = 0, "issue the command word rs1, with rs2 bytes out"
    PUSH = 1, "push rs1"
    PUSH_PAIR = 2, "push rs1, then rs2"
    RESET = 3, "reset the core, and clear the error"
    POP = 4, "pop into rd"
    STATUS = 5, "the error bit into rd"


def encode(action: Action, slot: int) -> Instruction:
    return Instruction(
        name=action.name.lower(),
        opcode=CUSTOM_0,
        funct3=action,
        funct7=slot,
        sources={Action.COMMAND: 2, Action.PUSH: 1, Action.PUSH_PAIR: 2}.get(action, 0),
        writes=action in (Action.POP, Action.STATUS),
        effect=action.meaning,
    )


class CoprocessorAttachment(Attachment):
    """Moves one word a cycle. An instruction that the core is not ready for waits."""

    def __init__(self, core: Core, slot: int) -> None:
        super().__init__(instructions=[encode(action, slot) for action in Action], core=core)
        self._port = HostPort(core)
        self.stalls.append(self._port.stall)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.port = port = self._port
        execute = self.execute

        def does(action: Action) -> Value:
            return execute.valid & (execute.instr[12:15] == int(action))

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
            execute.result.eq(Mux(port.has_popped, port.popped, does(Action.STATUS) & port.error)),
        ]
        return m


class Coprocessor(StreamingCoupling):
    name = "coprocessor"
    summary = "core behind CV-X-IF; custom instructions push and pop CPU registers"
    offloads_instructions = True

    def attach(self, core: Core, slot: int) -> Attachment:
        return CoprocessorAttachment(core, slot)

    def instructions(self, engine: Engine, slot: int) -> list[Instruction]:
        return [encode(action, slot) for action in Action]

    def transport(self, engine: Engine, slot: int) -> Sources:
        encodings = {action.name: encode(action, slot).assembly for action in Action}
        strings = {name: f'"{text}, "' for name, text in encodings.items()}
        transport = header(defines(strings, "INSN_"), '#include "coprocessor.h"\n')
        return {"transport.h": transport, **read_files(FOLDER, "coprocessor.h", "push_pop.h")}
