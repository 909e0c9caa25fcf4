"""A user's hardware that comes with its own C: a core with registers, or an instruction unit."""

from dataclasses import dataclass
from functools import partial

from amaranth import Module, Mux, Signal

from cryptodse.couplings.mmio import Mmio
from cryptodse.couplings.registers import REGISTERS_BASE_C
from cryptodse.couplings.software import Tight
from cryptodse.errors import StageError
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.attachment import Attachment, Instruction
from cryptodse.interfaces.c_source import c_name, defines, header
from cryptodse.interfaces.design import BUS, Coupling, Engine, InstructionModels, Primitive, Sources
from cryptodse.interfaces.memory_map import FOREIGN_BYTES, REGISTERS_BASE, window_of
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.kinds.function.algorithm import Function
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.resources import read_files
from cryptodse.user.primitive import C_FOLDER, OwnPrimitive
from cryptodse.user.python_code import PythonCode
from cryptodse.user.rtl import Role, Rtl
from cryptodse.user.source_tree import SourceTree

_CLOCKED = [Role("clock", "input"), Role("reset", "input")]
_DATA = [Role("write_data", "input", 32), Role("read_data", "output", 32)]
_ADDRESS = Role("address", "input", 32, narrowable=True)
PLAIN_ROLES = [*_CLOCKED, Role("select", "input"), Role("write_enable", "input"), _ADDRESS, *_DATA]
OBI_ROLES = [
    *_CLOCKED,
    *(Role("req", "input"), Role("gnt", "output"), Role("we", "input")),
    *(Role("addr", "input", 32, narrowable=True), Role("be", "input", 4, required=False)),
    *(Role("wdata", "input", 32), Role("rvalid", "output"), Role("rdata", "output", 32)),
    Role("err", "output", required=False),
]
INSTRUCTION_ROLES = [
    *(Role(name, "input", required=False) for name in ("clock", "reset", "valid")),
    Role("ready", "output", required=False),
    Role("instruction", "input", 32, required=False),
    Role("rs1", "input", 32),
    Role("rs2", "input", 32),
    Role("result", "output", 32),
]
_METHODS = {"cipher": ["encrypt", "decrypt"], "aead": ["seal", "open"], "mac": ["mac"]}
_FUNCTIONS = (
    *("hash", "init", "update", "final"),
    *("load", "wipe", "encrypt", "decrypt", "seal", "open", "mac"),
    *("seal_detached", "open_detached", "aead_init", "aead_aad", "aead_update", "aead_tag"),
    "call",
)
_C_FILES = ("cdse_driver.h", "descriptors.c", "optional.h", "own_hash.h", "own_keyed.h")


@dataclass(frozen=True)
class Driven(OwnPrimitive):
    """A user's hardware, with the C through which they drive it."""

    c_sources: SourceTree

    def sources(self, hardware: str) -> Sources:
        """`hardware` is the C through which the driver reaches it."""
        descriptors = []
        for place, each in enumerate(self.held):
            if isinstance(each, Hash):
                descriptors.append(each.descriptor(place))
            elif isinstance(each, Keyed):
                roles = ("load", "wipe", *_METHODS[each.rules.kind])
                methods = {role: f"cdse_driver_{role}" for role in roles}
                descriptors.append(each.descriptor({**methods, "variant": place}))
            elif isinstance(each, Function):
                descriptors.append(_call_of_driver(each))
        # Each engine's functions get names of their own, so that several can be linked.
        names = "".join(
            f"#define cdse_driver_{n} cdse_{self.family}_driver_{n}\n" for n in _FUNCTIONS
        )
        names += f"#define cdse_claim_core cdse_{self.family}_claim_core\n"
        return {
            **self.public_header(),
            "algorithms.h": header("".join(descriptors)),
            **read_files(C_FOLDER, *_C_FILES),
            "held.h": self._held_header(),
            "hardware.h": header("#include <stdint.h>\n", names, hardware),
        }

    def _held_header(self) -> str:
        """Tells `descriptors.c` which kinds of algorithm the core has."""
        settings: dict[str, int | str] = {
            "holds_hashes": any(isinstance(each, Hash) for each in self.held)
        }
        if any(isinstance(each, Function) for each in self.held):
            settings["holds_a_function"] = 1
        if keyed := [f"&{each.symbol.name}" for each in self.held if isinstance(each, Keyed)]:
            settings["keyed_algorithms"] = ", ".join(keyed)
        return header(f'#include "cdse_{self.family}.h"\n', defines(settings))


def _call_of_driver(function: Function) -> str:
    operands = ", ".join(function.input_names or ["out"])
    return (
        f"{function.prototype}\n{{\n"
        f"    return cdse_driver_call(out, (const void *const[]){{{operands}}});\n}}\n"
    )


@dataclass(frozen=True)
class OwnRegisterCore(Driven):
    """A user's core with a register port.

    Without a `read_latency`, its port is OBI.
    """

    read_latency: int | None
    word_addressed: bool

    def coupled(self, coupling: Coupling) -> Coupling | None:
        return _OwnRegisters() if coupling.name == Mmio.name else None

    def instruction_unit(self, params: Params) -> Attachment:
        return _RegisterPort(self)


class _OwnRegisters(Coupling):
    name = Mmio.name
    summary = Mmio.summary
    has_foreign_registers = True

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*primitive.core_parameters(algorithm), BUS)

    def hardware(self, engine: Engine, slot: int) -> Attachment:
        return engine.primitive.instruction_unit(engine.params)

    def firmware(self, engine: Engine, slot: int, isa: str) -> Sources:
        assert isinstance(engine.primitive, OwnRegisterCore)
        offset = window_of(slot, foreign=True).start - REGISTERS_BASE
        words = (
            f"#define CDSE_REGISTERS ((volatile uint32_t *)(CDSE_REGISTERS_BASE + {offset:#x}u))\n"
        )
        return engine.primitive.sources(REGISTERS_BASE_C + words)


class _RegisterPort(Attachment):
    """An adapter from OBI to a user's register port.

    A plain port takes whole words only; any other access gets a bus error.
    """

    foreign = True

    def __init__(self, core: OwnRegisterCore) -> None:
        self._own = core
        super().__init__(registers=True)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        own, bus = self._own, self.registers
        address = Signal(32)
        rdata = Signal(32)
        m.d.comb += address.eq(bus.addr[2 * own.word_addressed : FOREIGN_BYTES.bit_length() - 1])
        if own.read_latency is None:
            gnt = Signal()
            rvalid = Signal()
            request = {
                "req": bus.req,
                "addr": address,
                "we": bus.we,
                "be": bus.be,
                "wdata": bus.wdata,
            }
            alive = own.rtl.instantiate(
                m, **request, gnt=gnt, rvalid=rvalid, rdata=bus.rdata, err=bus.err
            )
            m.d.comb += [bus.gnt.eq(gnt & alive), bus.rvalid.eq(rvalid & alive)]
            return m

        select = Signal()
        waited = Signal(range(own.read_latency + 1))
        plain = {"select": select, "write_enable": select & bus.we, "address": address}
        alive = own.rtl.instantiate(m, **plain, write_data=bus.wdata, read_data=rdata)
        # The answer is due a cycle after the grant, so that comes a cycle before the data.
        is_due = waited >= own.read_latency - 1 if own.read_latency > 1 else 1
        m.d.comb += [
            select.eq(alive & bus.req & bus.be.all() & (waited == 0)),
            bus.gnt.eq(alive & (bus.we | is_due)),
        ]
        m.d.sync += [
            waited.eq(Mux(alive & bus.req & ~bus.gnt, waited + 1, 0)),
            bus.rvalid.eq(bus.req & bus.gnt),
            bus.err.eq(~bus.be.all()),
        ]
        m.d["comb" if own.read_latency else "sync"] += bus.rdata.eq(rdata)
        return m


@dataclass(frozen=True)
class OwnInstructions(Driven):
    """A user's instruction unit, with their C that uses it."""

    references: tuple[tuple[Instruction, PythonCode], ...]

    firmwares = ("tuned",)

    def coupled(self, coupling: Coupling) -> Coupling | None:
        return coupling if coupling.name == Tight.name else None

    def unit_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return self.core_parameters(algorithm)

    def instruction_unit(self, params: Params) -> Attachment:
        return _Unit(self.rtl, [instruction for instruction, _ in self.references])

    def instruction_models(self, params: Params) -> InstructionModels:
        return {instruction: partial(_word_from, code) for instruction, code in self.references}

    def software(self, params: Params, *, isa: str, instructions: bool) -> Sources:
        return self.sources(
            "\n".join(_intrinsic(instruction) for instruction, _ in self.references)
        )


def _word_from(code: PythonCode, instruction: int, rs1: int, rs2: int) -> int:
    if not isinstance(answer := code(rs1, rs2), int):
        raise StageError(f"{code} must return a number, not {repr(answer)[:60]}")
    return answer & 0xFFFF_FFFF


def _intrinsic(instruction: Instruction) -> str:
    return (
        f"static inline uint32_t cdse_insn_{c_name(instruction.name)}(uint32_t rs1, uint32_t rs2)\n"
        "{\n    uint32_t rd;\n"
        f'    __asm__("{instruction.assembly}, %0, %z1, %z2" : "=r"(rd) : "rJ"(rs1), "rJ"(rs2));\n'
        "    return rd;\n}\n"
    )


class _Unit(Attachment):
    """A user's instruction unit on the dispatcher's port."""

    def __init__(self, rtl: Rtl, instructions: list[Instruction]) -> None:
        self._rtl = rtl
        super().__init__(instructions=instructions)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port = self.execute
        ready = Signal(init=1)
        operands = {
            "valid": port.valid,
            "instruction": port.instr,
            "rs1": port.rs1,
            "rs2": port.rs2,
        }
        alive = self._rtl.instantiate(m, **operands, ready=ready, result=port.result)
        m.d.comb += port.ready.eq(ready & alive if self._rtl.has("reset") else ready)
        return m
