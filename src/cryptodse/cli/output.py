"""Where the commands print: results on stdout, everything else on stderr."""

import sys

from rich.console import Console


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def results_console() -> Console:
    """A pipe or a file has no width, so tables there are not wrapped."""
    return Console(width=None if sys.stdout.isatty() else 200, highlight=False, markup=False)
