"""ChaCha20-Poly1305's declaration: its parameters, its hardware and its C."""

from pathlib import Path

from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, Algorithm, built_in_algorithms, holds
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import c_name, defines, header
from cryptodse.interfaces.core import Core, Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import FIRMWARE, XLEN, InstructionModels, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.kinds.keyed.driver import cipher_driver_files
from cryptodse.primitives.chacha import rotate
from cryptodse.primitives.chacha.algorithms import ALGORITHMS
from cryptodse.primitives.chacha.core import ChaChaCore
from cryptodse.primitives.chacha.model import ChaChaModel
from cryptodse.primitives.chacha.operations import AEAD, CHACHA20, CRYPT, POLY1305, Contents
from cryptodse.resources import read_files

_C = Path(__file__).parent / "c"
# The driver and the software name their functions alike, so one set of descriptors serves.
_METHODS = {
    AEAD: {"seal": "aead_seal", "open": "aead_open"},
    CHACHA20: {"encrypt": "chacha20_crypt", "decrypt": "chacha20_crypt"},
    POLY1305: {"mac": "poly1305_mac"},
}

QUARTER_ROUNDS = Parameter(
    key="core.quarter_rounds_per_cycle",
    help="how many of ChaCha20's 80 quarter-rounds a cycle does",
    choices=(1, 2, 4),
    default=4,
    applies=lambda params: _contents(params).has_cipher,
)
MULTIPLIER_BITS = Parameter(
    key="core.multiplier_bits",
    help="the bits of Poly1305's r that a cycle multiplies by",
    choices=(8, 16, 32),
    default=32,
    applies=lambda params: _contents(params).has_authenticator,
)


class ChaCha(Primitive):
    """ChaCha20, Poly1305 and their AEAD: the core, an instruction and the software."""

    name = "chacha"
    algorithms = ALGORITHMS
    has_native_unit = True
    takes_batches = True

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return QUARTER_ROUNDS, MULTIPLIER_BITS, built_in_algorithms(ALGORITHMS, default=[algorithm])

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return _contents(params).operations

    def core(self, params: Params) -> Core:
        return ChaChaCore(
            _contents(params),
            quarter_rounds=params[QUARTER_ROUNDS],
            multiplier_bits=params[MULTIPLIER_BITS],
        )

    def model(self, params: Params) -> CoreModel:
        return ChaChaModel(_contents(params))

    def state_bits(self, params: Params) -> int:
        contents = _contents(params)
        return (256 + 512 if contents.has_cipher else 0) + (
            128 + 130 if contents.has_authenticator else 0
        )

    def driver(self, params: Params) -> Sources:
        files = read_files(_C, "driver.c", "engine_parts.h", "jobs.h")
        return files | cipher_driver_files(CRYPT) | _common(params, wipe="wipe")

    def software(self, params: Params, *, isa: str, instructions: bool) -> Sources:
        settings: dict[str, int | str] = {"tuned": params[FIRMWARE] == "tuned"}
        if instructions:
            xor_rol = rotate.XOR_ROL
            settings["xor_rol"] = f'".insn r {xor_rol.opcode:#x}, {xor_rol.funct3}"'
        files = read_files(_C, "software.c", "chacha20.h", "poly1305.h", "software_parts.h")
        return files | {"settings.h": header(defines(settings))} | _common(params, wipe="NULL")

    def instruction_unit(self, params: Params) -> Attachment:
        return rotate.XorRotateUnit(params[XLEN])

    def instruction_models(self, params: Params) -> InstructionModels:
        return rotate.models(params[XLEN])


def _contents(params: Params) -> Contents:
    return Contents.of(params[CORE_ALGORITHMS])


def _common(params: Params, *, wipe: str) -> Sources:
    held = {c_name(each.name): holds(params, each) for each in ALGORITHMS}
    descriptors = (
        each.descriptor({"load": "load", "wipe": wipe, **_METHODS[each.name]})
        for each in ALGORITHMS
        if holds(params, each)
    )
    return {
        **read_files(_C, "cdse_chacha.h", "aead.h", "parts.h"),
        "held.h": header(defines(held, "HOLDS_")),
        "algorithms.h": header("".join(descriptors)),
    }
