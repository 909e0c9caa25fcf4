"""Read the `cores` that a config defines."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cryptodse.config.document import Section
from cryptodse.config.fields import IDENTIFIER, Fields, integer
from cryptodse.config.own_algorithms import NAME, new_name, read_algorithms
from cryptodse.config.own_rtl import read_parameter, read_rtl
from cryptodse.errors import UsageError
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.attachment import CUSTOM_2, Instruction
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.params import Parameter
from cryptodse.kinds.function.algorithm import Function
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.primitives.aes.algorithms import modes_of
from cryptodse.primitives.aes.any_cipher import AnyCipher
from cryptodse.registry import BUILT_IN, Registry
from cryptodse.user import driven
from cryptodse.user.algorithms import OwnAead, OwnMac
from cryptodse.user.block_cipher import OwnBlockCipher, cipher_roles
from cryptodse.user.commands.command_set import CommandSet
from cryptodse.user.commands.function import FunctionCommands
from cryptodse.user.commands.hashes import HashCommands
from cryptodse.user.commands.keyed import AeadCommands, MacCommands
from cryptodse.user.primitive import OwnPrimitive
from cryptodse.user.python_code import BytesFunction, PythonCode
from cryptodse.user.rtl import Port, Role, Rtl
from cryptodse.user.source_tree import C, SourceTree
from cryptodse.user.stream import OwnStream, stream_roles

_USUAL_PORTS = {"clock": "clk", "reset": "rst"}
_LATENCIES = range(1, 10**9 + 1)


def read_cores(section: Section, known: Registry) -> tuple[list[OwnPrimitive], Section]:
    """The cores, and the axes that their `parameters` list."""
    cores, axes = [], Section()
    for name, given in {
        key.split(".")[1]: given for key, given in reversed(section.items())
    }.items():
        if name == BUILT_IN or not re.fullmatch(NAME, name):
            raise given.error("a core's name is lower-case letters and digits, joined by - or _")
        fields = Fields(section, f"cores.{name}.")
        kind = fields.choice("kind", *_KINDS, required=f"one of {', '.join(_KINDS)}")
        core = _KINDS[kind](_Definition(name, fields, known))
        cores.insert(0, replace(core, origin=fields.fingerprint("parameters.", "read_seconds")))
        fields.finish()
        lists = {k: given for k, given in fields.under("parameters").items() if given.values[1:]}
        axes |= {f"{name}.core.{key}": given for key, given in lists.items()}
    return cores, axes


class _Definition:
    def __init__(self, name: str, fields: Fields, known: Registry) -> None:
        self.name, self.fields, self.known = name, fields, known

    def common(
        self, roles: Sequence[Role], family: str, held: Sequence[Algorithm]
    ) -> tuple[str, tuple[Algorithm, ...], Rtl, tuple[Parameter, ...], str]:
        parameters = (read_parameter(*item) for item in self.fields.under("parameters").items())
        return family, tuple(held), self._rtl(roles), tuple(parameters), ""

    def algorithms(self) -> tuple[str, list[Algorithm]]:
        return read_algorithms(self.fields, self.known)

    def latency(self, what: str) -> int:
        return self.fields.integer("latency", _LATENCIES, what=what)

    def driver(self) -> SourceTree:
        return self.fields.tree("driver", C, "the C files that drive it")

    def _rtl(self, roles: Sequence[Role]) -> Rtl:
        names = (_USUAL_PORTS.get(r.name, r.name) if r.required else "" for r in roles)
        usual = [Port(r, n, place=self.fields.place) for r, n in zip(roles, names, strict=True)]
        return read_rtl(self.name, self.fields, usual)


def _stream(own: _Definition) -> OwnStream:
    family, held = own.algorithms()
    width = own.fields.choice("width", 32, 64, 128)
    commands, like = None, None
    if own.fields.choice("commands", "one-shot", BUILT_IN) == BUILT_IN:
        if (like := own.known.families.get(family)) is None:
            raise UsageError(f"{own.fields.place}: {own.name}: no built-in core has its algorithm")
    else:
        commands = _commands_for(held, own)
    latency = own.latency("the most cycles for which it works without moving a beat")
    return OwnStream(*own.common(stream_roles(width), family, held), latency, width, commands, like)


def _commands_for(held: Sequence[Algorithm], own: _Definition) -> CommandSet:
    hashes = tuple(each for each in held if isinstance(each, Hash))
    if len(hashes) == len(held):
        return HashCommands(hashes)
    match held:
        case [OwnAead() as aead]:
            return AeadCommands(aead, _window(own.fields, aead))
        case [OwnMac() as mac]:
            return MacCommands(mac)
        case [Function() as function]:
            return FunctionCommands(function)
    raise UsageError(
        f"{own.fields.place}: {own.name} is no hash, so it needs `commands: {BUILT_IN}`"
    )


def _window(fields: Fields, aead: OwnAead) -> int:
    """A block, in whole words, unless the config says otherwise."""
    if not (given := fields.get("window")):
        return aead.block_bytes + -aead.block_bytes % 4
    if (window := integer(given, range(4, 1 << 16))) % 4:
        raise given.error("must be a multiple of 4")
    return window


def _block_cipher(own: _Definition) -> OwnBlockCipher:
    fields, cipher, name = own.fields, None, "aes"
    bits = fields.choice("key_bits", 128, 192, 256)
    if encrypts := fields.get("reference"):
        name = new_name(fields.need("algorithm", "the cipher's name"), own.known)
        decrypts = fields.get("ports.decrypt") and fields.need("decrypt_reference", "its inverse")
        inverse = BytesFunction(fields.code(decrypts), 16) if decrypts else None
        cipher = AnyCipher(BytesFunction(fields.code(encrypts), 16), inverse)
    else:
        fields.choice("algorithm", name)
    big_endian = fields.choice("byte_order", "big", "little") == "big"
    # Unless the config says otherwise, a short key starts where a long one would.
    ends = ("high", "low") if big_endian else ("low", "high")
    hold_block = fields.choice("hold_block", False, True)
    holds_block = hold_block or bool(fields.get("ports.key_load"))
    roles = cipher_roles(bits, fields.choice("key_position", *ends), holds_block=holds_block)
    return OwnBlockCipher(
        *own.common(roles, c_name(name), modes_of(name, [bits], cipher)),
        bits,
        own.latency("the most cycles from start to done"),
        big_endian,
        hold_block,
    )


def _registers(own: _Definition) -> driven.OwnRegisterCore:
    fields = own.fields
    is_obi = fields.choice("bus", "plain", "obi") == "obi"
    common = own.common(driven.OBI_ROLES if is_obi else driven.PLAIN_ROLES, *own.algorithms())
    if is_obi:
        return driven.OwnRegisterCore(*common, own.driver(), None, False)
    latency = fields.integer("read_latency", range(64), what="cycles from select to read_data")
    by_word = fields.choice("address_unit", "word", "byte") == "word"
    return driven.OwnRegisterCore(*common, own.driver(), latency, by_word)


def _instructions(own: _Definition) -> driven.OwnInstructions:
    listed = own.fields.under("instructions")
    references: list[tuple[Instruction, PythonCode]] = []
    for name, first in {key.partition(".")[0]: given for key, given in listed.items()}.items():
        fields = Fields(listed, f"{name}.")
        if not re.fullmatch(IDENTIFIER, name, re.ASCII) or name in listed:
            raise first.error("write NAME: {funct3: N, reference: FILE.py:FUNCTION}")
        instruction = Instruction(
            name=name,
            opcode=fields.choice("opcode", CUSTOM_2, 0x7B, 0x2B, 0x0B),
            funct3=fields.integer("funct3", range(8), default=0),
            funct7=fields.integer("funct7", range(128), default=0),
        )
        for other in (other for other, _ in references if other.overlaps(instruction)):
            raise first.error(f"{name} has the encoding of {other.name}")
        references.append(
            (instruction, own.fields.code(fields.need("reference", "its Python function")))
        )
        fields.finish()
    if not references:
        own.fields.need("instructions", "their names and encodings")
    common = own.common(driven.INSTRUCTION_ROLES, *own.algorithms())
    return driven.OwnInstructions(*common, own.driver(), tuple(references))


_KINDS = {
    "stream": _stream,
    "block-cipher": _block_cipher,
    "registers": _registers,
    "instructions": _instructions,
}
