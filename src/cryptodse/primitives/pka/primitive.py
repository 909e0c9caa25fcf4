"""The public-key accelerator's declaration: its parameters, its hardware and its C."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from cryptodse.interfaces.algorithm import Algorithm, built_in_algorithms, holds
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import c_name, defines, header
from cryptodse.interfaces.core import Core, Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import FIRMWARE, XLEN, InstructionModels, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.primitives.pka import mac
from cryptodse.primitives.pka.algorithms import ALGORITHMS, operations_of
from cryptodse.primitives.pka.assembler import Microcode
from cryptodse.primitives.pka.core import PkaCore
from cryptodse.primitives.pka.model import PkaModel
from cryptodse.primitives.pka.operations import programs_of
from cryptodse.primitives.pka.schemes.scheme import Scheme
from cryptodse.primitives.pka.to_c import CPrograms, program_name
from cryptodse.resources import read_files

_C = Path(__file__).parent / "c"
_DRIVER = (
    *("cdse_pka.h", "driver.c", "scheme.h"),
    *("x25519.h", "curves.h", "nonce.h", "rsa.h", "rsa_padding.h"),
)
_ARITHMETIC = ("columns.h", "limbs.h", "numbers.h", "products.h", "on_cpu.h")

MULTIPLIER_BITS = Parameter(
    key="core.multiplier_bits",
    help="the width of each factor of the multiplier, and of the words in the core's memory",
    choices=(16, 32, 64),
    default=64,
)


class Pka(Primitive):
    """RSA and elliptic curves: the core, a multiply-accumulate, and the software."""

    name = "pka"
    algorithms = ALGORITHMS
    has_native_unit = True
    unit_keeps_state = True

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return MULTIPLIER_BITS, built_in_algorithms(ALGORITHMS, default=[algorithm])

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return operations_of(_held(params))

    def core(self, params: Params) -> Core:
        return PkaCore(_microcode(self.operations(params), params[MULTIPLIER_BITS]))

    def model(self, params: Params) -> CoreModel:
        return PkaModel(self.operations(params))

    def state_bits(self, params: Params) -> int:
        return _microcode(self.operations(params), params[MULTIPLIER_BITS]).memory_bits

    def driver(self, params: Params) -> Sources:
        return _driver(params, "on_core.h", lambda operation: str(operation.code))

    def software(self, params: Params, *, isa: str, instructions: bool) -> Sources:
        settings: dict[str, int | str] = {"tuned": params[FIRMWARE] == "tuned"}
        if instructions:
            settings |= {each.name: f'"{each.assembly}"' for each in (mac.MAC, mac.MAC_TAKE)}
        return {
            **_driver(params, "on_cpu.h", lambda operation: f"&{program_name(operation)}"),
            **read_files(_C, *_ARITHMETIC),
            "settings.h": header(defines(settings)),
            "programs.h": _c_programs(params[XLEN]),
        }

    def instruction_unit(self, params: Params) -> Attachment:
        return mac.MacUnit(params[XLEN])

    def instruction_models(self, params: Params) -> InstructionModels:
        return mac.models(params[XLEN])


def _held(params: Params) -> list[Scheme]:
    return [each for each in ALGORITHMS if holds(params, each)]


@cache
def _microcode(operations: tuple[Operation, ...], word_bits: int) -> Microcode:
    return Microcode(programs_of(operations, on_cpu=False), word_bits)


@cache
def _c_programs(xlen: int) -> str:
    return CPrograms(programs_of(operations_of(ALGORITHMS), on_cpu=True), xlen).text()


def _driver(params: Params, runner: str, command_of: Callable[[Operation], str]) -> Sources:
    definitions = []
    for each in _held(params):
        scheme = f"scheme_of_{c_name(each.name)}"
        values = {name: command_of(op) for name, op in each.operations.items()} | {
            **each.c_constants
        }
        fields = ", ".join(f".{name} = {value}" for name, value in values.items())
        definitions += [
            f"static const {each.c_type} {scheme} = {{{fields}}};",
            each.descriptor({**each.c_methods, "variant": f"(uintptr_t)&{scheme}"}),
        ]
    return {
        **read_files(_C, *_DRIVER, runner),
        "commands.h": header(f'#include "{runner}"\n'),
        "algorithms.h": header(*definitions),
    }
