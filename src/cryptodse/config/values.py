"""Read a value as its parameter declares it."""

import os
import re
from dataclasses import replace
from decimal import Decimal

from cryptodse.config.document import ConfigEntry, Text
from cryptodse.errors import suggest
from cryptodse.files import UserFiles, files_named
from cryptodse.interfaces.params import Parameter, Setting

THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+(?![\d,])"  # as the reports print them
_NUMBER = re.compile(
    r"(0x[0-9a-f]{1,16}|[-+]?\d[\d_]{0,30}(?:\.\d+)?(?:e[-+]?\d{1,2})?)\s*([a-z]*)"
)
_UNITS = {
    **dict.fromkeys(("", "b", "byte", "bytes"), 1),
    **dict.fromkeys(("k", "kb", "kib"), 1 << 10),
    **dict.fromkeys(("m", "mb", "mib"), 1 << 20),
    **dict.fromkeys(("g", "gb", "gib"), 1 << 30),
}


def axis(parameter: Parameter, given: ConfigEntry) -> list[Setting]:
    """The distinct values that `given` asks for."""
    if parameter.kind == "set":
        members = {_choice(parameter, given, text) for text in given.values}
        return [tuple(str(choice) for choice in parameter.choices if choice in members)]
    if parameter.kind == "patterns":
        return [tuple(sorted({text.text for text in given.values}))]
    if parameter.kind == "file" and given.whole and os.path.isfile(given.whole):  # noqa: PTH113
        return [_file(parameter, given, Text(given.whole, given.place))]
    if parameter.kind not in ("choice", "file"):
        given = _with_thousands_joined(given)
    read = {"choice": _choice, "file": _file}.get(parameter.kind, _quantity)
    return list(dict.fromkeys(read(parameter, given, text) for text in given.values))


def single(parameter: Parameter, given: ConfigEntry) -> Setting:
    if given.whole and re.fullmatch(THOUSANDS, given.whole):  # it cannot be a list
        given = replace(given, values=(Text(given.whole, given.place),))
    values = axis(parameter, given)
    if len(values) > 1:
        raise given.error("takes one value here, not a list")
    return values[0]


def _choice(parameter: Parameter, given: ConfigEntry, value: Text) -> Setting:
    if value.text in parameter.choices:  # a user's own choices may differ only in spelling
        return value.text
    number = _number(value.text, {"": 1})
    for choice in parameter.choices:
        if isinstance(choice, int) and not isinstance(choice, bool):
            if number == choice:
                return choice
        elif _spelling(str(choice)) == _spelling(value.text):
            return choice
    typed = value.text if number is None else int(number)
    raise given.error(f"'{value.text}' is not valid. {suggest(typed, parameter.choices)}", value)


def _file(parameter: Parameter, given: ConfigEntry, value: Text) -> Setting:
    path = given.folder / os.path.expanduser(value.text)  # noqa: PTH111  # this one never raises
    try:
        if not (files := files_named(path)):
            raise given.error(f"no file matches {path}", value)
        for file in files:
            if file.is_dir():
                raise given.error(f"{file} is a folder; name its files as in {file}/*.lib", value)
            if file.exists() and not file.is_file():
                raise given.error(f"{file} is not a file", value)
            if parameter.fault and (fault := parameter.fault(file)):
                raise given.error(f"{file} {fault}", value)
        return UserFiles.at(path)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise given.error(f"cannot read {path}: {reason}", value) from None


def _spelling(name: str) -> str:
    name = re.sub(r"[-_ /\[\]]", "", name.lower())
    return {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(name, name)


def _with_thousands_joined(given: ConfigEntry) -> ConfigEntry:
    """In a list or an option, the commas of 4,096 have split it. The zero gives that away."""
    first, *others = given.values
    split = [value for value in others if re.match(r"0\d\d(?![\d.])", value.text)]
    if not split or first.text.startswith("0"):
        return given
    joined = ",".join(value.text for value in given.values)
    if not re.fullmatch(rf"{THOUSANDS} *\w*", joined):
        raise given.error(
            f"'{split[0].text}' looks like the end of a number; in a list, write 4096, not 4,096",
            split[0],
        )
    return replace(given, values=(Text(joined, first.place),))


def _quantity(parameter: Parameter, given: ConfigEntry, value: Text) -> Setting:
    if value.text.lower() in parameter.choices:
        return value.text.lower()
    is_size = parameter.kind == "size"
    number = _number(value.text, _UNITS if is_size else {"": 1})
    if number is None:
        wanted = "a size, such as 200 or 4 KiB" if is_size else "a number"
        wanted = " or ".join([wanted, *map(str, parameter.choices)])
        raise given.error(f"'{value.text}' is not {wanted}", value)
    whole = number == number.to_integral_value()
    if not whole and parameter.kind != "number":
        raise given.error(f"'{value.text}' is not a whole number", value)
    if not parameter.minimum <= float(number) <= parameter.maximum:
        limits = f"{parameter.minimum:,} to {parameter.maximum:,}"
        raise given.error(f"'{value.text}' is out of range ({limits})", value)
    return int(number) if whole else float(number)


def _number(text: str, units: dict[str, int]) -> Decimal | None:
    if re.match(THOUSANDS, text):
        text = text.replace(",", "")
    match = _NUMBER.fullmatch(text.lower())
    if not match or match[2] not in units:
        return None
    digits = match[1].replace("_", "")
    return Decimal(int(digits, 16) if digits.startswith("0x") else digits) * units[match[2]]
