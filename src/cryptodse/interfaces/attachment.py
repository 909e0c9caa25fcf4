"""What a coupling offers the system: registers, bus masters, instructions and an interrupt."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from amaranth import Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.interfaces import obi
from cryptodse.interfaces.core import Core

CUSTOM_0 = 0x0B
CUSTOM_1 = 0x2B
CUSTOM_2 = 0x5B
OP_IMM = 0x13
OP = 0x33


@dataclass(frozen=True, kw_only=True)
class Instruction:
    """An R-type encoding. Bits of `funct7` outside `funct7_mask` are an immediate.

    With `rs2`, the bits of that field in `rs2_mask` are part of the encoding too.
    """

    name: str
    opcode: int
    funct3: int
    funct7: int = 0
    funct7_mask: int = 0x7F
    rs2: int | None = None
    rs2_mask: int = 0x1F
    sources: int = 2
    writes: bool = True
    effect: str = field(default="", compare=False)

    @property
    def mask(self) -> int:
        return self.funct7_mask << 25 | (0 if self.rs2 is None else self.rs2_mask << 20) | 0x707F

    @property
    def match(self) -> int:
        return self.funct7 << 25 | (self.rs2 or 0) << 20 | self.funct3 << 12 | self.opcode

    @property
    def assembly(self) -> str:
        """The assembler's directive, up to the registers."""
        return f".insn r {self.opcode:#x}, {self.funct3:d}, {self.funct7}"

    def matches(self, word: Value) -> Value:
        return (word & self.mask) == self.match

    def is_among(self, others: Sequence["Instruction"], word: Value) -> Value:
        """Like `matches` for a word known to be one of `others`, but on the bits that differ."""
        mask = 0
        for other in others:
            differing = (self.match ^ other.match) & self.mask & other.mask
            mask |= 0 if differing & mask else differing & -differing
        return (word & mask) == (self.match & mask)

    def overlaps(self, other: "Instruction") -> bool:
        return not (self.match ^ other.match) & self.mask & other.mask


def execute_signature(operand_bits: int) -> wiring.Signature:
    """An instruction arrives here only once it is committed, and stays until `ready`.

    `result` counts in that cycle.
    """
    return wiring.Signature(
        {
            "valid": Out(1),
            "ready": In(1),
            "instr": Out(32),
            "rs1": Out(operand_bits),
            "rs2": Out(operand_bits),
            "result": In(operand_bits),
        }
    )


class ExecutePort(wiring.PureInterface):
    """The members of `execute_signature`, for type checkers."""

    valid: Signal
    ready: Signal
    instr: Signal
    rs1: Signal
    rs2: Signal
    result: Signal


def guest_ports(bits: int) -> dict[str, wiring.Member]:
    return {
        "guest_data": In(obi.SIGNATURE),
        "guest_ram": Out(obi.signature(bits)),
        "guest_irq": Out(32),
    }


class Attachment(wiring.Component):
    """One engine's hardware. It has only the ports that it asks for.

    `registers` answers exactly one cycle after each grant, unless it is `foreign`: that of a
    user's core, which may take any time and has a larger window. The `guest` ports are for a CPU of
    its own and that CPU's memory. The simulation watches the `core`, and `stalls`: signals that
    are high while the core holds the CPU up.
    """

    registers: obi.Port
    masters: list[obi.Port]
    execute: ExecutePort
    irq: Signal
    guest_data: obi.Port
    guest_ram: obi.Port
    guest_irq: Signal
    foreign = False

    def __init__(
        self,
        *,
        registers: bool = False,
        masters: int = 0,
        instructions: Sequence[Instruction] = (),
        operand_bits: int = 32,
        irq: bool = False,
        guest: bool = False,
        core: Core | None = None,
    ) -> None:
        self.core = core
        self.cores: Sequence[Core] = [core] if core else []  # with any further instances
        self.stalls: list[Signal] = []
        bits = core.width if core else 32
        self.instructions = tuple(instructions)
        members: dict[str, wiring.Member] = {}
        if registers:
            members["registers"] = In(obi.SIGNATURE)
        if masters:
            members["masters"] = Out(obi.signature(bits)).array(masters)
        if instructions:
            members["execute"] = In(execute_signature(operand_bits))
        if irq:
            members["irq"] = Out(1)
        super().__init__(members | (guest_ports(bits) if guest else {}))

    @abstractmethod
    def elaborate(self, platform: object) -> Module: ...

    def has(self, port: str) -> bool:
        return port in self.signature.members
