"""Everything that the two promises cover, as one line for each fact.

At a release, `python -m tests.releases.surface FOLDER > FOLDER/surface.txt` records it, for the
configs in that folder. Later versions may add lines, but must keep these.
"""

import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import typer

import cryptodse
from cryptodse.cli.main import _COMMANDS, _app

DEFAULTS_OF = "shake128", "hmac-sha-384", "aes-128-gcm", "aes-256-xts"
COUPLINGS = "software", "tight", "coprocessor", "mmio", "dma", "rocc", "mailbox"
BUNDLES = [
    "--coupling=tight",
    "--coupling=coprocessor --xif=1.0",
    "--coupling=mmio",
    "--coupling=dma --bus=axi",
    "--coupling=rocc --set=system.bus_bits=64",
    "--coupling=mailbox",
]


def command_lines(_folder):
    for name, command in typer.main.get_command(_app(_COMMANDS)).commands.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for place, argument in enumerate(arguments):
            yield f"command {name}: argument {place} takes {argument.nargs}"
        for option in (each for each in command.params if each not in arguments):
            for spelling in option.opts:
                yield f"command {name}: {spelling}{'' if option.is_flag else ' VALUE'}"


def python_api(_folder):
    for name in cryptodse.__all__:
        yield f"python {name}"
    functions = cryptodse.load_config, cryptodse.sweep, cryptodse.load_results
    for function in (*functions, cryptodse.Results.pareto, cryptodse.Results.to_dataframe):
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            where = "by name" if each.kind == each.KEYWORD_ONLY else f"at {place}"
            default = "" if each.default is each.empty else f" = {each.default}"
            yield f"python {function.__qualname__}: {each.name} {where}{default}"
    for model in (cryptodse.Results, cryptodse.PointResult):
        for name in model.model_fields:
            yield f"python {model.__name__}.{name}"


def config_keys(_folder):
    def choices(schema, path):
        for name, inner in schema.get("properties", {}).items():
            yield f"key {path}{name}"
            yield from choices(inner, f"{path}{name}.")
        for value in schema.get("enum", []):
            yield f"key {path[:-1]} may be {value}"
        for inner in [*schema.get("anyOf", []), schema.get("items", {})]:
            if inner:
                yield from choices(inner, path)

    schema = json.loads(cryptodse_says("schema"))
    yield from choices(schema, "")
    for name, definition in schema.get("definitions", {}).items():
        yield from choices(definition, f"{name}:")


def defaults(_folder):
    """A point's id leaves them out, so it would not show a change."""
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch) / "defaults.yaml"
        for algorithm in DEFAULTS_OF:
            designs = [{"coupling": each} for each in COUPLINGS]
            workload = {"algorithm": algorithm, "bytes": 32}
            config.write_text(json.dumps({"workload": workload, "designs": designs}))
            for point in cryptodse.load_config(config).points:
                for key, value in point.params.items():
                    yield f"default {algorithm}: {key} = {value}"


def point_ids(folder):
    for config in sorted(folder.glob("configs/*.yaml")):
        ids = sorted(point.id for point in cryptodse.load_config(config).points)
        yield from (f"point {config.name}: {each}" for each in ids)


def bundles(_folder):
    """The rows of the README's tables of ports, registers and instructions, without their prose."""
    port = r"^\| `(\w+)`[^|]*\| (in|out) \| (\d+) \|"
    register = r"^\| (0x\w+) \| `(\w+)` \|"
    instruction = r"^\| `([\w.-]+)` \| (0x\w+) \| (0x\w+) \|"
    for options in BUNDLES:
        with tempfile.TemporaryDirectory() as bundle:
            cryptodse_says("generate", "sha-256", *options.split(), "--out", bundle)
            readme = (Path(bundle) / "README.md").read_text()
        for pattern in (port, register, instruction):
            for row in re.findall(pattern, readme, re.M):
                yield f"bundle {options}: {' '.join(row)}"


def cryptodse_says(*arguments):
    command = [sys.executable, "-m", "cryptodse", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


# By the word that starts their lines.
PARTS = {
    "command": command_lines,
    "python": python_api,
    "key": config_keys,
    "default": defaults,
    "point": point_ids,
    "bundle": bundles,
}

if __name__ == "__main__":
    for part in PARTS.values():
        print(*dict.fromkeys(part(Path(sys.argv[1]))), sep="\n")
