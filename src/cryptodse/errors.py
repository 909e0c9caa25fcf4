"""Errors that reach the user as a message, never as a traceback."""

import difflib
from collections.abc import Iterable
from pathlib import Path


class CryptodseError(Exception):
    """Something the user can act on."""

    exit_status = 1


class UsageError(CryptodseError):
    """Bad usage, config, input or set-up."""

    exit_status = 2


class StageError(CryptodseError):
    """A tool failed, or a simulation trapped, hung or gave a wrong output."""

    def __init__(self, message: str, log: Path | None = None) -> None:
        super().__init__(message)
        self.log = log


class TimeLimitError(StageError):
    """A tool was stopped for taking too long."""


class OutOfCyclesError(StageError):
    """A simulation did not end within its budget."""


class KilledError(StageError):
    """A tool was killed from outside, as the kernel does when memory runs out."""


class DiskFullError(UsageError):
    """No stage can be trusted to finish, so the whole run stops."""


def suggest(word: object, choices: Iterable[object]) -> str:
    """The tail of an error message: the nearest valid choice, then all of them."""
    names = [str(choice) for choice in choices]
    nearest = difflib.get_close_matches(str(word).lower(), names, n=1, cutoff=0.5)
    if isinstance(word, int) and names and all(name.isdigit() for name in names):
        nearest = [min(names, key=lambda name: abs(int(name) - word))]
    listing = f"Choices: {', '.join(names)}."
    return f"Did you mean '{nearest[0]}'? {listing}" if nearest else listing
