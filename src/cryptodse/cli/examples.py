"""`init`, `list` and `schema`: what there is to start from."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cryptodse import registry
from cryptodse.config import keys
from cryptodse.config.schema import config_schema
from cryptodse.cpus.choice import CPU, cpu_key, keys_of
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.system import ENTROPY, OPTIMISATION, OS_INTERFACE, OS_KERNEL
from cryptodse.interfaces.workload import BYTES, PROGRAM_KEY, SEEDS, TRACE_KEY
from cryptodse.measure.limits import LIMITS
from cryptodse.points.layout import OPERATING_SYSTEM, SYSTEM
from cryptodse.registry import METRICS
from cryptodse.report.files import write_file
from cryptodse.resources import CONFIGS
from cryptodse.results.settings import value_text

_NAME_WIDTH = 31


def _examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(CONFIGS.rglob("*.yaml"))}


def init(example: Annotated[str, typer.Argument(help="See `cryptodse list`.")]) -> None:
    source = _examples().get(example.lower().removesuffix(".yaml"))
    if source is None:
        raise UsageError(f"there is no example '{example}'. {suggest(example, _examples())}")
    text = source.read_text(encoding="utf-8")
    folders = (
        each for each in source.parent.iterdir() if each.is_dir() and f"{each.name}/" in text
    )
    sources = [
        source,
        *(path for each in folders for path in sorted(each.iterdir()) if path.is_file()),
    ]
    files = {path.relative_to(source.parent): path.read_bytes() for path in sources}
    for target, contents in files.items():
        if target.exists() and not (target.is_file() and target.read_bytes() == contents):
            raise UsageError(f"{target} exists and differs from the example; move it away first")
    for target, contents in files.items():
        write_file(target, contents.decode())
    print(f"Wrote {', '.join(map(str, files))}. Next: cryptodse sweep {source.name}")


def schema() -> None:
    print(json.dumps(config_schema(registry.built_in())))


def list_choices() -> None:
    known = registry.built_in()
    print("Couplings")
    for coupling in known.couplings.values():
        print(f"  {coupling.name:<{_NAME_WIDTH}}{coupling.summary}")
    for primitive in known.primitives:
        print(f"\n{primitive.name}: {', '.join(each.name for each in primitive.algorithms)}")
        parameters: dict[str, Parameter] = {}
        for algorithm in reversed(primitive.algorithms):
            for coupling in filter(None, map(primitive.coupled, known.couplings.values())):
                parameters |= {p.key: p for p in coupling.parameters(primitive, algorithm)}
            parameters |= {p.key: p for p in algorithm.parameters}
        if primitive.has_noise_source:
            parameters[ENTROPY.key] = ENTROPY
        _print_parameters(list(parameters.values()))
    for cpu in known.cpus.values():
        print(f"\n{CPU.key}: {cpu.name}")
        _print_parameters([*keys_of(cpu)])
    print("\nEvery design")
    _print_parameters(
        [
            BYTES,
            SEEDS,
            cpu_key(known.cpus.values()),
            *SYSTEM,
            OS_KERNEL,
            *keys.SYNTHESIS,
            *LIMITS,
            *keys.SEARCH,
        ]
    )
    print("\nA program, or a recording")
    print(
        f"  {PROGRAM_KEY:<{_NAME_WIDTH}}your C, in place of one algorithm: its `sources` and more"
    )
    print(f"  {TRACE_KEY:<{_NAME_WIDTH}}a file that `cryptodse openssl --record` wrote")
    _print_parameters([OPTIMISATION])
    print("\nEvery design with a core")
    _print_parameters([OS_INTERFACE, *OPERATING_SYSTEM])
    print(f"\nMetrics for objectives, constraints and --columns: {', '.join(METRICS)}")
    print(f"\nExamples for `cryptodse init`: {', '.join(_examples())}")


def _print_parameters(parameters: list[Parameter]) -> None:
    for parameter in parameters:
        values = ", ".join(map(value_text, parameter.choices))
        if parameter.kind != "choice":
            numbers = f"{parameter.minimum:,} to {parameter.maximum:,}"
            values = f"{numbers}, or {values}" if values else numbers
        if parameter.kind == "set":
            values = "any of the algorithms above"
        elif parameter.kind == "file":
            values = "a file, or a pattern such as lib/*.lib.gz"
        elif parameter.kind == "patterns":
            values = "names, which may hold * and ?"
        elif parameter.default is not None:
            values += f" (default {value_text(parameter.default)})"
        print(f"  {parameter.key:<{_NAME_WIDTH}}{parameter.help}")
        print(f"  {'':<{_NAME_WIDTH}}  {values}")
