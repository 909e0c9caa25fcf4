"""Numbers and strings, from a config's text to Verilog's."""

import re

from cryptodse.interfaces.params import Setting

_PLAIN = re.compile(r"[-+]?(0x[0-9a-f][0-9a-f_]*|0b[01][01_]*|\d[\d_]*)", re.I | re.ASCII)
_LITERAL = re.compile(r"(-?)([1-9]\d{0,5})?'(s?)([bodh])([0-9a-f][0-9a-f_]*)", re.I | re.ASCII)
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16}


def whole_number(text: str) -> int | None:
    """The value of `-3`, `0xff`, `0b11` or `8'hff`, or `None` if the text is none of those.

    Raises `ValueError` for a literal whose digits do not suit its base or its width.
    """
    if plain := _PLAIN.fullmatch(text):
        return int(text.replace("_", ""), 10 if plain[1].replace("_", "").isdigit() else 0)
    if not (literal := _LITERAL.fullmatch(text)):
        return None
    minus, size, signed, base, digits = literal.groups()
    value, width = int(digits.replace("_", ""), _BASES[base.lower()]), int(size or 32)
    if value >> width:
        raise ValueError(f"it needs more than {width} bits")
    if signed and value >> (width - 1):
        value -= 1 << width
    return -value if minus else value


def fits(value: int, width: int) -> bool:
    """Whether so many bits hold it, in two's complement if it is negative."""
    return -(1 << (width - 1)) <= value < 1 << width


def is_name(value: Setting) -> bool:
    """Whether it could name a constant, as `FAST` and `modes::FAST` could."""
    return isinstance(value, str) and bool(re.fullmatch(r"(\w+::)?[A-Za-z_]\w*", value, re.ASCII))


def as_name(text: str) -> str:
    """Escaped, since a word such as `small` is a keyword."""
    return "::".join(f"\\{part} " for part in text.split("::"))


def as_constant(value: Setting) -> str:
    """A number's literal, or else a string. Nothing of the text is left that could end either."""
    if isinstance(value, int):
        return _number(int(value), 0)
    text = str(value)
    if (number := whole_number(text)) is None:
        escaped = (chr(b) if bytes([b]).isalnum() else f"\\{b:03o}" for b in _bare(text).encode())
        return f'"{"".join(escaped)}"'
    if _LITERAL.fullmatch(text):
        return text
    # A parameter with no type takes its value's width, so leading zeros count.
    hex_digits = text.lower().replace("_", "").partition("0x")[2]
    return _number(number, 4 * len(hex_digits))


def as_argument(value: Setting) -> Setting:
    """The value for an Amaranth core's constructor."""
    if not isinstance(value, str):
        return value
    number = whole_number(value)
    return _bare(value) if number is None else number


def _number(value: int, least_width: int) -> str:
    if abs(value) < 1 << 31 and least_width <= 32:
        return str(value)
    if value < 0:
        return f"-{value.bit_length() + 1}'sh{-value:x}"
    return f"{max(value.bit_length(), least_width)}'h{value:x}"


def _bare(text: str) -> str:
    """Double quotes inside the YAML value make a string of what would be a number or a name."""
    quoted = re.fullmatch(r'"(.*)"', text, re.DOTALL)
    return quoted[1] if quoted else text
