"""SHA-2's declaration: its parameters, its hardware and its C."""

from pathlib import Path

from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, Algorithm, built_in_algorithms, holds
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import c_array, defines, header
from cryptodse.interfaces.core import Core, Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import FIRMWARE, XLEN, InstructionModels, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.kinds.hashing import kind as hashing
from cryptodse.kinds.keyed import kind as keyed
from cryptodse.primitives.sha2 import operations as ops
from cryptodse.primitives.sha2 import tuned, zknh
from cryptodse.primitives.sha2.algorithms import ALGORITHMS, HASHES, HMACS
from cryptodse.primitives.sha2.constants import ROUND_CONSTANTS, VARIANTS
from cryptodse.primitives.sha2.core import Sha2Core
from cryptodse.primitives.sha2.model import Sha2Model
from cryptodse.resources import read_files

_C = Path(__file__).parent / "c"

ROUNDS_PER_CYCLE = Parameter(
    key="core.rounds_per_cycle",
    help="rounds of the compression function in each cycle",
    choices=(1, 2, 4),
    default=1,
)
INPUT_BUFFER = Parameter(
    key="core.input_buffer",
    help="whether the next block arrives during the rounds",
    choices=(False, True),
    default=False,
)


class Sha2(Primitive):
    """SHA-2 and HMAC: the core, the scalar instructions and the software."""

    name = "sha2"
    algorithms = ALGORITHMS
    isa_extensions = ("zknh",)
    has_native_unit = True

    def unit_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (built_in_algorithms(ALGORITHMS, default=[algorithm]),)

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return ROUNDS_PER_CYCLE, INPUT_BUFFER, *self.unit_parameters(algorithm)

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return _contents(params).operations

    def core(self, params: Params) -> Core:
        return Sha2Core(
            _contents(params),
            rounds_per_cycle=params[ROUNDS_PER_CYCLE],
            input_buffer=params[INPUT_BUFFER],
        )

    def model(self, params: Params) -> CoreModel:
        return Sha2Model(_contents(params))

    def state_bits(self, params: Params) -> int:
        return (8 + 8 + 16) * _contents(params).word_bits

    def driver(self, params: Params) -> Sources:
        contents = _contents(params)
        sizes = {
            "saved_bytes": contents.saved_bytes,
            "first_key_code": ops.KEY[VARIANTS[0]].code,
            "first_mac_code": ops.MAC[VARIANTS[0]].code,
        }
        return {
            "sizes.h": header(defines(sizes)),
            **_algorithms(contents, wipe="wipe"),
            **read_files(_C, "driver.c"),
            **read_files(hashing.SHARED_C, "engine_hash.h"),
            **read_files(keyed.SHARED_C, "engine_key.h"),
        }

    def software(self, params: Params, *, isa: str, instructions: bool) -> Sources:
        contents = ops.Contents.of([each.name for each in ALGORITHMS if holds(params, each)])
        target = tuned.Target(zbb="zbb" in isa, zknh=instructions, xlen=params[XLEN])
        settings: dict[str, int | str] = {
            "tuned": params[FIRMWARE] == "tuned",
            "assembly_loads_words": target.loads_words,
            "round_constants_64": c_array(ROUND_CONSTANTS),
            "round_constants_32": c_array(constant >> 32 for constant in ROUND_CONSTANTS[:64]),
            **{f"initial_{index}": c_array(v.initial) for index, v in enumerate(VARIANTS)},
            **({"has_rev8": 1} if instructions else {}),
        }
        generated = contents.families if settings["tuned"] else []
        return {
            **{f"compress_{family.bits}.S": tuned.assembly(family, target) for family in generated},
            "settings.h": header(defines(settings)),
            **_algorithms(contents, wipe="NULL", own_methods=True),
            **read_files(_C, "software.c", "compress.h"),
        }

    def instruction_unit(self, params: Params) -> Attachment:
        return zknh.ZknhUnit(_contents(params).families, params[XLEN])

    def instruction_models(self, params: Params) -> InstructionModels:
        return zknh.models(_contents(params).families, params[XLEN])


def _contents(params: Params) -> ops.Contents:
    return ops.Contents.of(params[CORE_ALGORITHMS])


def _algorithms(contents: ops.Contents, *, wipe: str, own_methods: bool = False) -> Sources:
    """The descriptors. In software each points at its own variant, so that no other is linked."""

    def variant_of(index: int) -> str:
        return f"(uintptr_t)&variant_{index}" if own_methods else str(index)

    lines = [HASHES[v].descriptor(variant_of(VARIANTS.index(v))) for v in contents.variants]
    for variant in contents.keyed:
        methods = {"load": "hmac_load", "mac": "hmac", "wipe": wipe}
        plain = f"(uintptr_t)&{HASHES[variant].symbol.name}"
        lines.append(HMACS[variant].descriptor(methods | {"variant": plain}))
    return {"algorithms.h": header("".join(lines)), **read_files(_C, "cdse_sha2.h")}
