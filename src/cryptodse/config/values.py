"""Read a value as its parameter declares it."""

import re
from decimal import Decimal

from cryptodse.config.document import Given, Text
from cryptodse.errors import suggest
from cryptodse.interfaces.params import Parameter, Setting

_NUMBER = re.compile(
    r"(0x[0-9a-f]{1,16}|[-+]?\d[\d_]{0,30}(?:\.\d+)?(?:e[-+]?\d{1,2})?)\s*([a-z]*)"
)
_UNITS = {
    **dict.fromkeys(("", "b", "byte", "bytes"), 1),
    **dict.fromkeys(("k", "kb", "kib"), 1 << 10),
    **dict.fromkeys(("m", "mb", "mib"), 1 << 20),
    **dict.fromkeys(("g", "gb", "gib"), 1 << 30),
}


def axis(parameter: Parameter, given: Given) -> list[Setting]:
    """The distinct values that `given` asks for."""
    if parameter.kind == "set":
        members = {_choice(parameter, given, text) for text in given.values}
        return [tuple(str(choice) for choice in parameter.choices if choice in members)]
    read = _choice if parameter.kind == "choice" else _quantity
    return list(dict.fromkeys(read(parameter, given, text) for text in given.values))


def single(parameter: Parameter, given: Given) -> Setting:
    values = axis(parameter, given)
    if len(values) > 1:
        raise given.error("takes one value here, not a list")
    return values[0]


def _choice(parameter: Parameter, given: Given, value: Text) -> Setting:
    number = _number(value.text, {"": 1})
    for choice in parameter.choices:
        if isinstance(choice, int) and not isinstance(choice, bool):
            if number == choice:
                return choice
        elif _spelling(str(choice)) == _spelling(value.text):
            return choice
    typed = value.text if number is None else int(number)
    raise given.error(f"'{value.text}' is not valid. {suggest(typed, parameter.choices)}", value)


def _spelling(name: str) -> str:
    return re.sub(r"[-_ /\[\]]", "", name.lower())


def _quantity(parameter: Parameter, given: Given, value: Text) -> Setting:
    is_size = parameter.kind == "size"
    number = _number(value.text, _UNITS if is_size else {"": 1})
    if number is None:
        wanted = "a size, such as 200 or 4 KiB" if is_size else "a number"
        raise given.error(f"'{value.text}' is not {wanted}", value)
    whole = number == number.to_integral_value()
    if not whole and parameter.kind != "number":
        raise given.error(f"'{value.text}' is not a whole number", value)
    if not parameter.minimum <= float(number) <= parameter.maximum:
        limits = f"{parameter.minimum:,} to {parameter.maximum:,}"
        raise given.error(f"'{value.text}' is out of range ({limits})", value)
    return int(number) if whole else float(number)


def _number(text: str, units: dict[str, int]) -> Decimal | None:
    match = _NUMBER.fullmatch(text.lower())
    if not match or match[2] not in units:
        return None
    digits = match[1].replace("_", "")
    return Decimal(int(digits, 16) if digits.startswith("0x") else digits) * units[match[2]]
