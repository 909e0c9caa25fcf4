"""`rocc`: an instruction passes pointers and lengths, and the engine moves the data itself."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring

from cryptodse.couplings.dma.coupling import bus_master_files
from cryptodse.couplings.dma.mover import Mover, Status
from cryptodse.couplings.dma.queue import QueuedMovers, mover_of
from cryptodse.couplings.streaming import FOLDER, StreamingCoupling
from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.attachment import CUSTOM_0, Attachment, Instruction
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.described import Described
from cryptodse.interfaces.design import BUS, BUS_BITS, Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.queue import has_queue, queue_parameters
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


class QueueAction(Described):
    """Those that a queue adds."""

    STATUS = 1, "rd is 1 while a batch is under way, with the errors so far"
    OPEN = 2, "open a batch whose first job is at rs1; rs2 is the job that gives a core the key"
    ADD = 4, "add rs1 jobs, which lie rs2 bytes apart; bit 31 of rs1 closes the batch"


def actions_with(*, queue: bool) -> list[Action | QueueAction]:
    return [*QueueAction, *Action] if queue else [*Action]


def encode(action: Action | QueueAction, slot: int) -> Instruction:
    name, writes = action.name.lower(), action in (Action.RUN, QueueAction.STATUS)
    return Instruction(
        name=name, opcode=CUSTOM_0, funct3=action, funct7=slot, writes=writes, effect=action.meaning
    )


class RoccAttachment(Attachment):
    """A mover behind two instructions.

    The instruction's operands hold while it runs, so the engine needs no registers for them.
    """

    def __init__(self, mover: Mover | QueuedMovers, slot: int) -> None:
        self.mover = mover
        actions = actions_with(queue=isinstance(mover, QueuedMovers))
        instructions = [encode(action, slot) for action in actions]
        super().__init__(masters=2, instructions=instructions, core=mover.cores[0])
        self.cores = mover.cores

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
        if isinstance(mover, QueuedMovers):
            self._add_queue(m, mover)
        return m

    def _add_queue(self, m: Module, queue: QueuedMovers) -> None:
        """Its instructions never wait. During a batch, `run` answers that it is busy."""
        execute = self.execute
        action = execute.instr[12:15]
        stride = Signal.like(queue.stride)
        m.d.comb += [
            queue.open.eq(execute.valid & (action == int(QueueAction.OPEN)) & ~queue.busy),
            queue.add.eq(execute.valid & (action == int(QueueAction.ADD))),
            queue.jobs.eq(execute.rs1),
            queue.setup.eq(execute.rs2),
            queue.addition.eq(execute.rs1),
            queue.stride.eq(stride),
        ]
        with m.If(queue.add):
            m.d.sync += stride.eq(execute.rs2)
        with m.If(action.matches(*map(int, QueueAction)) | queue.in_batch):
            m.d.comb += [
                queue.set_source.eq(0),
                queue.start.eq(0),
                queue.forget.eq(queue.open),
                execute.ready.eq(1),
                execute.result.eq(Mux(action[0], queue.status, 0)),
            ]


class Rocc(StreamingCoupling):
    """A core that reads and writes memory itself, set up by custom instructions."""

    name = "rocc"
    summary = "core behind CV-X-IF with its own memory port; an instruction passes pointers"
    offloads_instructions = True
    has_master = True
    firmware_keys = (COMMANDS.key,)

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        of_core = (*super().parameters(primitive, algorithm), *queue_parameters(primitive))
        return (*of_core, BUS, BUS_BITS, COMMANDS)

    def check(self, params: Params, algorithm: Algorithm) -> None:
        if params[COMMANDS] == "block" and not algorithm.can_be_cut:
            raise InputError(COMMANDS, f"{algorithm.name} needs a whole message in one command")
        if params[COMMANDS] == "block" and has_queue(params):
            raise InputError(COMMANDS, "a queue takes whole messages")

    def hardware(self, engine: Engine, slot: int) -> Attachment:
        return RoccAttachment(mover_of(engine), slot)

    def attach(self, core: Core, slot: int) -> Attachment:
        return RoccAttachment(Mover(core), slot)

    def instructions(self, engine: Engine, slot: int) -> list[Instruction]:
        return [encode(action, slot) for action in actions_with(queue=has_queue(engine.params))]

    def transport(self, engine: Engine, slot: int) -> Sources:
        strings = {each.name: f'"{each.assembly}, "' for each in self.instructions(engine, slot)}
        pacing = {"one_block_per_command": engine.params[COMMANDS] == "block"}
        transport = header(
            defines(strings, "INSN_"), defines(pacing, "ENGINE_"), '#include "rocc.h"\n'
        )
        shared = bus_master_files(queue=has_queue(engine.params))
        return {"transport.h": transport, **read_files(FOLDER, "rocc.h"), **shared}
