"""Read what a config says of some RTL, whether a core's or a CPU's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cryptodse.config.document import ConfigEntry, Text
from cryptodse.config.fields import IDENTIFIER, Fields, integer, word
from cryptodse.config.values import axis
from cryptodse.errors import suggest
from cryptodse.interfaces.params import Parameter
from cryptodse.user.python_code import PythonCode
from cryptodse.user.rtl import READ_SECONDS, Port, Rtl, Tie
from cryptodse.user.source_tree import VERILOG
from cryptodse.user.verilog_values import whole_number

_PORT = rf"!?{IDENTIFIER}"
_ORDINARY_NUMBER = r"(?i)0x[0-9a-f]{1,16}|[-+]?\d[\d_,]{0,30}(\.\d+)?(e[-+]?\d+)?"


def read_rtl(name: str, fields: Fields, usual: Sequence[Port]) -> Rtl:
    """`usual` has each role's port, unless `ports` names another. One with no name is left out."""
    if given := fields.get("amaranth"):
        source = fields.code(given, may_be_plug_in=True)
        top = source.name
    else:
        source = fields.tree("sources", VERILOG, "Verilog files; or give `amaranth`")
        top = word(fields.need("top", "the module's name"))
    mapped, roles = fields.under("ports"), [port.role.name for port in usual]
    for role, given in mapped.items():
        if role not in roles:
            raise given.error(f"this kind of core has no such port. {suggest(role, roles)}")
    ports = []
    for port in usual:
        if given := mapped.get(port.role.name):
            text = word(given, _PORT, "a port's name, with ! before it if it is active low")
            ports.append(Port(port.role, text.lstrip("!"), text.startswith("!"), given.place))
        elif port.name:
            ports.append(port)
    if fields.choice("reset_active", "high", "low") == "low":
        ports = [replace(p, inverted=True) if p.role.name == "reset" else p for p in ports]
    ties = tuple(_tie(*item) for item in fields.under("tie").items())
    seconds = fields.integer("read_seconds", range(1, 1 << 20), default=READ_SECONDS)
    defines = () if isinstance(source, PythonCode) else fields.defines()
    return Rtl(name, source, top, defines, tuple(ports), ties, seconds, fields.place)


def _number(given: ConfigEntry, value: Text) -> int | None:
    """Of any width, and perhaps a Verilog literal."""
    try:
        return whole_number(value.text)
    except ValueError as error:
        raise given.error(f"'{value.text}' is not a valid number: {error}", value) from None


def _tie(name: str, given: ConfigEntry) -> Tie:
    value = _number(given, given.values[0]) if len(given.values) == 1 else None
    return Tie(name, integer(given, range(1 << 63)) if value is None else value, given.place)


def read_parameter(name: str, given: ConfigEntry) -> Parameter:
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
