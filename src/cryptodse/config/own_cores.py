"""Read the `cores` that a config defines."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cryptodse.config.document import ConfigEntry, Section, Text
from cryptodse.config.fields import IDENTIFIER, Fields, integer, word
from cryptodse.config.own_algorithms import NAME, new_name, read_algorithms
from cryptodse.config.values import axis
from cryptodse.errors import UsageError, suggest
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
from cryptodse.user.rtl import READ_SECONDS, Port, Role, Rtl, Tie
from cryptodse.user.source_tree import VERILOG, C, SourceTree
from cryptodse.user.stream import OwnStream, stream_roles
from cryptodse.user.verilog_values import whole_number

_PORT = rf"!?{IDENTIFIER}"
_USUAL_PORTS = {"clock": "clk", "reset": "rst"}
_ORDINARY_NUMBER = r"(?i)0x[0-9a-f]{1,16}|[-+]?\d[\d_,]{0,30}(\.\d+)?(e[-+]?\d+)?"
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
        parameters = (_parameter(*item) for item in self.fields.under("parameters").items())
        return family, tuple(held), self._rtl(roles), tuple(parameters), ""

    def algorithms(self) -> tuple[str, list[Algorithm]]:
        return read_algorithms(self.fields, self.known)

    def latency(self, what: str) -> int:
        return self.fields.integer("latency", _LATENCIES, what=what)

    def driver(self) -> SourceTree:
        return self.fields.tree("driver", C, "the C files that drive it")

    def _rtl(self, roles: Sequence[Role]) -> Rtl:
        fields = self.fields
        if given := fields.get("amaranth"):
            source = fields.code(given, may_be_plug_in=True)
            top = source.name
        else:
            source = fields.tree("sources", VERILOG, "Verilog files; or give `amaranth`")
            top = word(fields.need("top", "the module's name"))
        mapped, names = fields.under("ports"), [role.name for role in roles]
        for name, given in mapped.items():
            if name not in names:
                raise given.error(f"this kind of core has no such port. {suggest(name, names)}")
        ports = []
        for role in roles:
            if given := mapped.get(role.name):
                name = word(given, _PORT, "a port's name, with ! before it if it is active low")
                ports.append(Port(role, name.lstrip("!"), name.startswith("!"), given.place))
            elif role.required:
                ports.append(Port(role, _USUAL_PORTS.get(role.name, role.name), place=fields.place))
        if fields.choice("reset_active", "high", "low") == "low":
            ports = [replace(p, inverted=True) if p.role.name == "reset" else p for p in ports]
        ties = tuple(_tie(*item) for item in fields.under("tie").items())
        seconds = fields.integer("read_seconds", range(1, 1 << 20), default=READ_SECONDS)
        defines = () if isinstance(source, PythonCode) else fields.defines()
        return Rtl(self.name, source, top, defines, tuple(ports), ties, seconds, fields.place)


def _number(given: ConfigEntry, value: Text) -> int | None:
    """Of any width, and perhaps a Verilog literal."""
    try:
        return whole_number(value.text)
    except ValueError as error:
        raise given.error(f"'{value.text}' is not a valid number: {error}", value) from None


def _tie(name: str, given: ConfigEntry) -> Tie:
    value = _number(given, given.values[0]) if len(given.values) == 1 else None
    return Tie(name, integer(given, range(1 << 63)) if value is None else value, given.place)


def _parameter(name: str, given: ConfigEntry) -> Parameter:
    """Whole numbers of up to 63 bits, of which `--set` may give others; or the values listed.

    Wider numbers and Verilog literals stay text, which keeps their width and every digit.
    """
    if not re.fullmatch(IDENTIFIER, name, re.ASCII) or name in ("name", "algorithms"):
        raise given.error("cannot be a parameter's name")
    declared = Parameter(key=f"core.{name}", help="a parameter of your core", settled=False)
    texts = tuple(dict.fromkeys(value.text for value in given.values))
    numbers = [_number(given, value) for value in given.values]
    is_wide = any(abs(number or 0) > 2**63 for number in numbers)
    if not is_wide and all(re.fullmatch(_ORDINARY_NUMBER, text) for text in texts):
        number = replace(declared, kind="integer", minimum=-(2**63), maximum=2**63)
        return replace(number, default=axis(number, given)[0])
    if {text.lower() for text in texts} <= {"true", "false"}:
        return replace(declared, choices=(False, True), default=texts[0].lower() == "true")
    for value, number in zip(given.values, numbers, strict=True):
        if number is None and re.match(r"-?\d*'|[-+]?\d+\.\d+$", value.text):
            raise given.error(f"'{value.text}' is not a whole number without X or Z", value)
    return replace(declared, choices=texts, default=texts[0])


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
