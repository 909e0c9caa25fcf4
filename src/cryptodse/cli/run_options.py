"""The options of `run` that the kinds of algorithm declare."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from cryptodse.config.document import Section, from_option
from cryptodse.config.values import single
from cryptodse.errors import UsageError
from cryptodse.files import UserFile, from_hex, read_bytes
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.kind import RunOption
from cryptodse.interfaces.workload import OUTPUT_BYTES
from cryptodse.registry import kinds

# By the name of the function's argument. Kinds that declare the same option share it.
_DECLARED = [each for kind in kinds() for each in kind.run_options]
_OPTIONS = {
    each.name.replace("-", "_"): next(first for first in _DECLARED if first.name == each.name)
    for each in _DECLARED
}
_METAVARS = {"hex": "HEX", "file": "FILE", "size": "N"}
_MAX_FILE_BYTES = 256 << 10


def with_kinds_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer one argument for each option, in the place of the command's `**` argument."""
    signature = inspect.signature(command)
    *own, _ = signature.parameters.values()
    added = [_argument(name, option) for name, option in _OPTIONS.items()]
    command.__signature__ = signature.replace(parameters=[*own, *added])  # pyright: ignore
    command.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
    return command


def _argument(name: str, option: RunOption) -> inspect.Parameter:
    declared = typer.Option(
        f"--{option.name}", metavar=_METAVARS.get(option.type), help=option.help
    )
    if option.type == "flag":
        annotation, default = Annotated[bool, declared], False
    else:
        annotation, default = Annotated[str | None, declared], None
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def read_options(
    arguments: Mapping[str, Any], algorithm: Algorithm, settings: Section
) -> dict[str, Any]:
    """The values of those that were given, by name. One that sets a key goes into `settings`."""
    known = {each.name: each for each in algorithm.kind.run_options}
    values = {}
    for name, given in arguments.items():
        if given is None or given is False:
            continue
        option = known.get(_OPTIONS[name].name, _OPTIONS[name])
        flag = f"--{option.name}"
        if option.sets:
            settings[option.sets.key] = from_option(option.sets.key, given, flag)
        elif option.name not in known:
            raise UsageError(f"{flag}: {algorithm.name} {option.refusal}")
        elif option.type == "size":
            values[option.name] = single(OUTPUT_BYTES, from_option(OUTPUT_BYTES.key, given, flag))
        elif option.type == "file":
            values[option.name] = UserFile.holding(given, read_bytes(Path(given), _MAX_FILE_BYTES))
        else:
            values[option.name] = from_hex(given, flag) if option.type == "hex" else given
    return values
