"""`rocc`: an instruction passes pointers and lengths, and the engine moves the data itself."""

from amaranth import Cat, Module, Mux
from amaranth.lib import wiring

from cryptodse.couplings.dma.mover import Mover, Status
from cryptodse.couplings.streaming import FOLDER, StreamingCoupling
from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.attachment import CUSTOM_0, Attachment, Instruction
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.described import Described
from cryptodse.interfaces.design import BUS, BUS_BITS, Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.resources import read_files

COMMANDS = Parameter(
    key="rocc.command",
    help="whether a command takes a whole message, or one block",
    choices=("batch", "block"),
    default="batch",
)


class Action(Described):
    """An instruction's funct3. Its funct7 is the engine's slot."""

    POINT = 6, "rs1 is the source, and rs2 the destination"
    RUN = 7, "run the command word rs1 with rs2 bytes out; at its end rd is 0, or else the errors"


def encode(action: Action, slot: int) -> Instruction:
    name, writes = action.name.lower(), action == Action.RUN
    return Instruction(
        name=name, opcode=CUSTOM_0, funct3=action, funct7=slot, writes=writes, effect=action.meaning
    )


class RoccAttachment(Attachment):
    """A mover behind two instructions.

    The instruction's operands hold while it runs, so the engine needs no registers for them.
    """

    def __init__(self, core: Core, slot: int) -> None:
        self.mover = Mover(core)
        super().__init__(masters=2, instructions=[encode(a, slot) for a in Action], core=core)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.mover = mover = self.mover
        for inner, outer in zip(mover.masters, self.masters, strict=True):
            wiring.connect(m, inner, wiring.flipped(outer))
        execute = self.execute
        runs = execute.instr[12]
        m.d.comb += [
            mover.set_source.eq(execute.valid & ~runs),
            mover.set_destination.eq(mover.set_source),
            mover.source.eq(execute.rs1),
            mover.destination.eq(execute.rs2),
            mover.start.eq(execute.valid & runs & ~mover.busy),
            mover.forget.eq(mover.start),
            mover.in_bytes.eq(execute.rs1),
            mover.command.eq(Cat(execute.rs1, execute.rs2)),
            execute.ready.eq(~runs | mover.ends),
            execute.result.eq(
                Mux(runs, mover.status & int(Status.BUS_ERROR | Status.CORE_STUCK), 0)
            ),
        ]
        return m


class Rocc(StreamingCoupling):
    """A core that reads and writes memory itself, set up by custom instructions."""

    name = "rocc"
    summary = "core behind CV-X-IF with its own memory port; an instruction passes pointers"
    offloads_instructions = True
    has_master = True
    firmware_keys = (COMMANDS.key,)

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*super().parameters(primitive, algorithm), BUS, BUS_BITS, COMMANDS)

    def check(self, params: Params, algorithm: Algorithm) -> None:
        if params[COMMANDS] == "block" and not algorithm.can_be_cut:
            raise InputError(COMMANDS, f"{algorithm.name} needs a whole message in one command")

    def attach(self, core: Core, slot: int) -> Attachment:
        return RoccAttachment(core, slot)

    def instructions(self, engine: Engine, slot: int) -> list[Instruction]:
        return [encode(action, slot) for action in Action]

    def transport(self, engine: Engine, slot: int) -> Sources:
        strings = {action.name: f'"{encode(action, slot).assembly}, "' for action in Action}
        pacing = {"one_block_per_command": engine.params[COMMANDS] == "block"}
        transport = header(
            defines(strings, "INSN_"), defines(pacing, "ENGINE_"), '#include "rocc.h"\n'
        )
        return {"transport.h": transport, **read_files(FOLDER, "rocc.h", "bus_master.h")}
