"""AES's declaration: its parameters, its hardware and its C."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cryptodse.interfaces.algorithm import (
    CORE_ALGORITHMS,
    Algorithm,
    InputError,
    built_in_algorithms,
    holds,
)
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import defines, header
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
from cryptodse.kinds.keyed.driver import cipher_driver_files
from cryptodse.kinds.random.drbg import CTR_DRBG
from cryptodse.primitives.aes import tables, zkn, zkn_64
from cryptodse.primitives.aes.algorithms import ALGORITHMS, ENCRYPT_ONLY, Aes
from cryptodse.primitives.aes.cipher import AesCipher
from cryptodse.primitives.aes.core import AesCore
from cryptodse.primitives.aes.model import AesModel
from cryptodse.primitives.aes.operations import AEAD_MODES, CTR, ENCRYPT, Contents
from cryptodse.primitives.aes.pipelined import core as pipelined
from cryptodse.primitives.aes.pipelined.model import PipelinedModel
from cryptodse.resources import read_files

_C = Path(__file__).parent / "c"
PIPELINED = Parameter(
    key="core.pipelined",
    help="a stage for each round, and a block in each cycle; only for CTR and GCM",
    choices=(False, True),
    default=False,
    applies=lambda params: params[PIPELINED] or not _obstacle_to_pipelining(params),
)
DATAPATH_BITS = Parameter(
    key="core.datapath_bits",
    help="bits of the state that a cycle works on",
    choices=(32, 128),
    default=128,
    applies=lambda params: not params[PIPELINED],
)
SBOX = Parameter(
    key="core.sbox",
    help="the S-box as a table, or as gates over subfields",
    choices=("table", "composite"),
    default="table",
)
DIGIT_BITS = Parameter(
    key="core.ghash_digit_bits",
    help="bits that GHASH multiplies in each cycle",
    choices=(1, 2, 4, 8, 16, 32),
    default=16,
    applies=lambda params: "gcm" in contents_of(params).modes and not params[PIPELINED],
)
_MODE_FILES = (
    *("modes.c", "keys.h", "plain_modes.h", "authenticated_modes.h", "xts.h"),
    "software_parts.h",
)
_DRIVER_FILES = (
    *("driver.c", "engine_parts.h", "jobs.h"),
    *("ghash_field.h", "ghash_multiply.h", "ghash.h"),
)
_ZKN_FILES = {32: "block_zkn.h", 64: "block_zkn64.h"}
_BLOCK_FILES = {
    "portable": "block_compact.h",
    "tuned": "block_tables.h",
    "constant-time": "block_bitsliced.h",
}


class AesPrimitive(Primitive):
    """AES and its modes: the core, the scalar instructions and the software."""

    name = "aes"
    algorithms = (*ALGORITHMS, CTR_DRBG)
    firmwares = (*_BLOCK_FILES,)
    isa_extensions = ("zkne", "zknd", "zbkc")
    has_native_unit = True
    takes_batches = True

    def unit_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return SBOX, ENCRYPT_ONLY, built_in_algorithms(ALGORITHMS, default=[algorithm])

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return PIPELINED, DATAPATH_BITS, DIGIT_BITS, *self.unit_parameters(algorithm)

    def check(self, params: Params, algorithm: Algorithm) -> None:
        if params[PIPELINED] and (obstacle := _obstacle_to_pipelining(params)):
            raise InputError(PIPELINED, f"a pipelined core {obstacle}")

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return contents_of(params).operations

    def core(self, params: Params) -> Core:
        contents, bits = contents_of(params), params[DATAPATH_BITS]
        if params[PIPELINED]:
            return pipelined.PipelinedAesCore(contents, params[SBOX])
        cipher = partial(
            AesCipher,
            key_words=[size // 4 for size in contents.key_sizes],
            slots=contents.key_slots,
            decrypts=contents.decrypts,
            datapath_bits=bits,
            sbox=params[SBOX],
        )
        return AesCore(
            contents,
            cipher,
            block_cycles=2 + (6 + contents.key_sizes[-1] // 4) * 128 // bits,
            key_cycles=60,
            ghash_digit_bits=params.get(DIGIT_BITS, 0),
        )

    def model(self, params: Params) -> CoreModel:
        model = PipelinedModel if params[PIPELINED] else AesModel
        return model(contents_of(params), resets_as_wipe=True)

    def state_bits(self, params: Params) -> int:
        return 128 * (3 + 11)

    def driver(self, params: Params) -> Sources:
        return core_driver(ALGORITHMS, params)

    def software(self, params: Params, *, isa: str, instructions: bool) -> Sources:
        firmware = params[FIRMWARE]
        block = _ZKN_FILES[params[XLEN]] if instructions else _BLOCK_FILES[firmware]
        by_table = not instructions and firmware != "constant-time"
        ghash = "ghash_table.h" if by_table else "ghash_multiply.h"
        settings: dict[str, int | str] = {"block_file": f'"{block}"', "ghash_file": f'"{ghash}"'}
        settings["tuned"] = firmware != "portable"
        if instructions and zkn.has_rev8(contents_of(params)):
            settings["has_rev8"] = 1
        if instructions:
            settings["has_clmul"] = 1
        files = read_files(_C, *_MODE_FILES, "columns.h", "rounds.h", "ghash.h", block, ghash)
        files["settings.h"] = header(defines(settings))
        if not instructions:
            files["tables.h"] = tables.tables() if by_table else tables.circuits()
        return files | _common(ALGORITHMS, params, wipe="NULL")

    def indexes_by_secrets(
        self, algorithm: Algorithm, params: Params, *, instructions: bool
    ) -> bool:
        return not instructions and params[FIRMWARE] != "constant-time"

    def instruction_unit(self, params: Params) -> Attachment:
        unit = zkn_64.Zkn64Unit if params[XLEN] == 64 else zkn.ZknUnit
        return unit(contents_of(params), params[SBOX])

    def instruction_models(self, params: Params) -> InstructionModels:
        return (zkn_64 if params[XLEN] == 64 else zkn).models(contents_of(params))


def contents_of(params: Params) -> Contents:
    return Contents.of(params[CORE_ALGORITHMS], encrypt_only=params[ENCRYPT_ONLY])


def _obstacle_to_pipelining(params: Params) -> str | None:
    if any(mode not in pipelined.MODES for mode in contents_of(params).modes):
        return "has only CTR and GCM"
    if params[BUS_BITS] != pipelined.WIDTH:
        return f"needs {BUS_BITS.key}: {pipelined.WIDTH}"
    return None


def core_driver(algorithms: Sequence[Aes], params: Params) -> Sources:
    files = read_files(_C, *_DRIVER_FILES) | cipher_driver_files(CTR)
    return files | _common(algorithms, params, wipe="wipe")


def _common(algorithms: Sequence[Aes], params: Params, *, wipe: str) -> Sources:
    """The driver and the software name their functions alike, so one set of descriptors serves."""
    descriptors, modes = [], set()
    for algorithm in algorithms:
        if holds(params, algorithm):
            modes.add(algorithm.mode)
            roles = {
                "cipher": ["encrypt", "decrypt"] if algorithm.can_decrypt(params) else ["encrypt"],
                "aead": ["seal", "open"],
                "mac": ["mac"],
            }[algorithm.rules.kind]
            methods = {role: f"{algorithm.mode}_{role}" for role in ("load", *roles)}
            others = {"wipe": wipe, "variant": ENCRYPT[algorithm.mode].code}
            descriptors.append(algorithm.descriptor({**methods, **others}))
    files = read_files(_C, "cdse_aes.h", "ccm_header.h", "aead_parts.h")
    held = defines({mode: mode in modes for mode in AEAD_MODES}, "HOLDS_")
    return files | {"algorithms.h": header(held, "".join(descriptors))}
