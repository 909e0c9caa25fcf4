"""Keccak's declaration: its parameters, its hardware and its C."""

from collections.abc import Collection
from pathlib import Path

from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, Algorithm, built_in_algorithms
from cryptodse.interfaces.attachment import Attachment, Instruction
from cryptodse.interfaces.c_source import c_array, defines, header
from cryptodse.interfaces.core import Core, Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import (
    BUS_BITS,
    FIRMWARE,
    XLEN,
    InstructionModels,
    Primitive,
    Sources,
)
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.kind import SHARED_C
from cryptodse.primitives.keccak import reference, tuned, tuned_64
from cryptodse.primitives.keccak.algorithms import ALGORITHMS
from cryptodse.primitives.keccak.constants import (
    PERMUTATION,
    ROTATIONS,
    ROUND_CONSTANTS,
    SPONGES,
    STATE_BYTES,
)
from cryptodse.primitives.keccak.core import KeccakCore
from cryptodse.primitives.keccak.folded import FOLDS
from cryptodse.primitives.keccak.model import KeccakModel
from cryptodse.primitives.keccak.operations import START, operations_for, saved_bytes
from cryptodse.primitives.keccak.rotate import ROL_32, XOR_ROL_64, Rotate64Unit, RotateUnit
from cryptodse.resources import read_files

_C = Path(__file__).parent / "c"
_FAMILY = tuple(algorithm.name for algorithm in ALGORITHMS)

FOLD = Parameter(
    key="core.fold",
    help="the parts in which the state is worked on: whole, by lanes, by half lanes",
    choices=(1, *FOLDS),
    default=1,
)
ROUNDS_PER_CYCLE = Parameter(
    key="core.rounds_per_cycle",
    help="rounds of the permutation in each cycle",
    choices=(1, 2, 3, 4, 6),
    default=1,
    applies=lambda params: _is_unfolded(params),
)
OFFLOAD = Parameter(
    key="core.offload",
    help="whether the state stays in the core, or goes in and out each time",
    choices=("sponge", "permutation"),
    default="sponge",
)
INPUT_BUFFER = Parameter(
    key="core.input_buffer",
    help="whether the next block arrives during the rounds",
    choices=(False, True),
    default=False,
    applies=lambda params: _is_unfolded(params) and _in_hardware(params) != (PERMUTATION,),
)


class Keccak(Primitive):
    """SHA-3, SHAKE and the permutation: the core, the rotation and the software."""

    name = "keccak"
    algorithms = ALGORITHMS
    has_native_unit = True

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        held = built_in_algorithms(ALGORITHMS, default=ALGORITHMS)
        return FOLD, ROUNDS_PER_CYCLE, OFFLOAD, INPUT_BUFFER, held

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return operations_for(_in_hardware(params))

    def core(self, params: Params) -> Core:
        return KeccakCore(
            algorithms=_in_hardware(params),
            rounds_per_cycle=params[ROUNDS_PER_CYCLE],
            fold=params[FOLD],
            width=8 * _word_bytes(params),
            input_buffer=params[INPUT_BUFFER],
        )

    def model(self, params: Params) -> CoreModel:
        return KeccakModel(_in_hardware(params), _word_bytes(params))

    def state_bits(self, params: Params) -> int:
        return 8 * STATE_BYTES

    def driver(self, params: Params) -> Sources:
        built_in = params[CORE_ALGORITHMS]
        if _in_hardware(params) == (PERMUTATION,):
            layout = header(
                defines({"interleaved": 0, "complemented": 0, "offloaded": 1}, "LANES_")
            )
            return _software_sponge(built_in) | {"layout.h": layout}
        starts = {name: start.code for name, start in START.items()}
        word = _word_bytes(params)
        sizes = {"state_bytes": STATE_BYTES, "word_bytes": word, "saved_bytes": saved_bytes(word)}
        return {
            **_algorithms(built_in, starts),
            "sizes.h": header(defines(sizes)),
            **read_files(_C, "driver.c"),
            **read_files(SHARED_C, "engine_hash.h"),
        }

    def software(self, params: Params, *, isa: str, instructions: bool) -> Sources:
        if params[FIRMWARE] != "tuned":
            rounds = _portable(self.instruction_models(params) if instructions else ())
        elif params[XLEN] == 64:
            rounds = tuned_64.sources(zbb="zbb" in isa, xor_rol=instructions)
        else:
            rounds = tuned.sources(tuned.Target(zbb="zbb" in isa, rol_32=instructions))
        return _software_sponge(_FAMILY) | rounds

    def instruction_unit(self, params: Params) -> Attachment:
        return Rotate64Unit() if params[XLEN] == 64 else RotateUnit()

    def instruction_models(self, params: Params) -> InstructionModels:
        if params[XLEN] == 64:
            return {XOR_ROL_64: reference.xor_rol_64}
        return {ROL_32: reference.rol_32}


def _word_bytes(params: Params) -> int:
    """Every rate is a whole number of lanes, but not of wider words."""
    return min(8, params[BUS_BITS] // 8) if _is_unfolded(params) else 4


def _is_unfolded(params: Params) -> bool:
    return params[FOLD] == 1


def _in_hardware(params: Params) -> tuple[str, ...]:
    return params[CORE_ALGORITHMS] if params[OFFLOAD] == "sponge" else (PERMUTATION,)


def _software_sponge(algorithms: Collection[str]) -> Sources:
    suffixes = {sponge.name: sponge.suffix for sponge in SPONGES}
    return _algorithms(algorithms, suffixes) | read_files(_C, "sponge.c", "lanes.h")


def _algorithms(built_in: Collection[str], variants: dict[str, int]) -> Sources:
    """The descriptors. An algorithm that is not built in fails to link."""
    descriptors = [
        algorithm.descriptor(variants[algorithm.name])
        for algorithm in ALGORITHMS
        if isinstance(algorithm, Hash) and algorithm.name in built_in
    ]
    return {
        "algorithms.h": header("".join(descriptors)),
        "sizes.h": header(defines({"state_bytes": STATE_BYTES})),
        **read_files(_C, "cdse_keccak.h"),
    }


def _portable(instructions: Collection[Instruction]) -> Sources:
    tables = {
        "round_constants": c_array(ROUND_CONSTANTS),
        "rotations": c_array(ROTATIONS),
    }
    tables |= {f"insn_{each.name}": f'"{each.assembly}"' for each in instructions}
    layout = header(defines({"interleaved": 0, "complemented": 0}, "LANES_"), defines(tables))
    return {"layout.h": layout, **read_files(_C, "rounds.c")}
