"""The `cryptodse` command, and how it ends."""

import gc
import signal
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Annotated

import typer

from cryptodse.cli.output import say
from cryptodse.errors import CryptodseError, StageError

INTERRUPTED = 130

# Each command's function, and its help. Only the one that is asked for is imported.
_COMMANDS = {
    "sweep": (
        "sweep.sweep",
        "Simulate and synthesise the design points of a config, and write a report.",
    ),
    "run": (
        "run.run",
        "Run a file through one design, check the output, and print it with the cycles taken.",
    ),
    "verify": (
        "verify.verify",
        "Check a core, or a design on the real CPU, and write an HTML summary and JUnit XML.",
    ),
    "openssl": (
        "openssl.openssl",
        "Run a program with OpenSSL's cryptography on a simulated chip, or record it.",
    ),
    "report": (
        "report.report",
        "Draw the table, the page and the CSV file again from saved results.",
    ),
    "compare": (
        "compare.compare",
        "Match the points of several sweeps, and show each sweep's ratios to the first.",
    ),
    "generate": (
        "generate.generate",
        "Write a design's Verilog, C driver, register map and FuseSoC core file.",
    ),
    "init": (
        "examples.init",
        "Write an example config into the current folder, with the folders that it names.",
    ),
    "list": ("examples.list_choices", "Show the algorithms, couplings, config keys and examples."),
    "schema": ("examples.schema", "Print the JSON Schema of a config, for an editor."),
    "cache": ("cache.cache", "Show what the cache holds, or prune it."),
    "doctor": (
        "doctor.doctor",
        "Show the tools and folders in use, and what is missing. Fetches nothing.",
    ),
}


def _app(imported: Collection[str]) -> typer.Typer:
    """The other commands are there only to be listed."""
    app = typer.Typer(
        help="Verify crypto hardware and explore how to attach it to a RISC-V CPU.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, (place, summary) in _COMMANDS.items():
        add = app.command(name, help=summary)
        if name in imported:
            module, function = place.split(".")
            add(getattr(import_module(f"cryptodse.cli.{module}"), function))
        else:
            add(lambda: None)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"cryptodse {metadata.version('cryptodse')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None: ...


def main(arguments: list[str] | None = None) -> None:
    for request in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(request) == signal.SIG_DFL:  # nohup's choice stands
            signal.signal(request, signal.default_int_handler)
    try:
        arguments = sys.argv[1:] if arguments is None else arguments
        gc.disable()  # the imports make no garbage, and looking for it takes a fifth of their time
        app = _app([word for word in arguments if not word.startswith("-")][:1])
        gc.enable()
        app(arguments, prog_name="cryptodse")
    except KeyboardInterrupt:  # during the imports
        sys.exit(INTERRUPTED)
    except CryptodseError as error:
        say(f"error: {error}")
        if isinstance(error, StageError) and error.log:
            say(f"log: {error.log}")
        sys.exit(error.exit_status)
    except SystemExit as end:
        if end.code == INTERRUPTED:
            say("Interrupted. Finished work is cached, so the same command carries on from here.")
        raise
