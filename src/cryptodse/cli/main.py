"""The `cryptodse` command, and how it ends."""

import gc
import signal
import sys
from importlib import import_module, metadata
from typing import Annotated

import typer

from cryptodse.cli.output import say
from cryptodse.errors import CryptodseError, StageError

INTERRUPTED = 130

# Each command's module and function. Only the one that is asked for is imported.
_COMMANDS = {
    "sweep": ("sweep", "sweep"),
    "run": ("run", "run"),
    "verify": ("verify", "verify"),
    "openssl": ("openssl", "openssl"),
    "report": ("report", "report"),
    "compare": ("compare", "compare"),
    "generate": ("generate", "generate"),
    "init": ("examples", "init"),
    "list": ("examples", "list_choices"),
    "schema": ("examples", "schema"),
    "cache": ("cache", "cache"),
    "doctor": ("doctor", "doctor"),
}


def _app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(
        help="Verify crypto hardware and explore how to attach it to a RISC-V CPU.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        module, function = _COMMANDS[name]
        app.command(name)(getattr(import_module(f"cryptodse.cli.{module}"), function))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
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
        app = _app(arguments)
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
