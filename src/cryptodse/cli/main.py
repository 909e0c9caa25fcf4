"""The `cryptodse` command, and how it ends."""

import signal
import sys
from importlib import metadata
from typing import Annotated

import typer

from cryptodse.cli import compare, doctor, examples, run, sweep, verify
from cryptodse.cli.output import say
from cryptodse.errors import CryptodseError, StageError

INTERRUPTED = 130

app = typer.Typer(
    help="Verify crypto hardware and explore how to attach it to a RISC-V CPU.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(sweep.sweep)
app.command()(run.run)
app.command()(verify.verify)
app.command()(sweep.report)
app.command()(compare.compare)
app.command()(examples.init)
app.command("list")(examples.list_choices)
app.command()(doctor.doctor)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cryptodse {metadata.version('cryptodse')}")
        raise typer.Exit


@app.callback()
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
        app(arguments, prog_name="cryptodse")
    except CryptodseError as error:
        say(f"error: {error}")
        if isinstance(error, StageError) and error.log:
            say(f"log: {error.log}")
        sys.exit(error.exit_status)
    except SystemExit as end:
        if end.code == INTERRUPTED:
            say("Interrupted. Finished work is cached, so the same command carries on from here.")
        raise
