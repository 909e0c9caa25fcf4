"""Where the commands print: results on stdout, everything else on stderr."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def results_console(*, stderr: bool = False) -> "Console":
    """A pipe or a file has no width, so tables there are not wrapped."""
    from rich.console import Console  # late, since `--help` does without it

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 200
    return Console(stderr=stderr, width=width, highlight=False, markup=False)
