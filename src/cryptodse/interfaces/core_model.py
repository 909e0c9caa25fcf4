"""What a core declares in order to be verified: a reference model, and how to exercise it."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation

Shape = tuple[str, str]  # an operation's name and a class of lengths


@dataclass(frozen=True)
class PublicInput:
    """The `bits` of some operations' input that are no secret. `None` stands for all.

    So are all bits if the core's register `position` is not 0 as an operation begins. The core
    would then take other beats for those, and no driver does that.
    """

    operations: tuple[Operation, ...]
    bits: range | None
    position: str | None = None

    def __str__(self) -> str:
        part = f"bits {self.bits[0]} to {self.bits[-1]} of " if self.bits else ""
        misplaced = ", or all of it if that comes in mid-block" if self.position else ""
        names = " and ".join(each.name for each in self.operations)
        return f"{part}the input of {names}{misplaced}"


class CoreModel(ABC):
    """Follows a core command by command, from reset.

    `length_registers` are signals, each given as `submodule.signal`, in which the core keeps a
    command's length. The kit watches them, as it does any `BeatCounter` named `beats`.
    """

    length_registers: tuple[str, ...] = ()

    @property
    @abstractmethod
    def shapes(self) -> list[Shape]:
        """Every kind of command that must be tried."""

    @abstractmethod
    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        """Commands that are legal after any other job, among them one of this shape.

        Take every decision from `rng`, so that a failing job can be shrunk.
        """

    @abstractmethod
    def commands(self, algorithm: Algorithm, request: Any) -> list[Command] | None:
        """Commands whose outputs, joined, answer the request; None if firmware has to help.

        The request is of the type that the algorithm's kind takes.
        """

    def answer(self, algorithm: Algorithm, request: Any, output: bytes) -> bytes:
        """What a driver would make of those outputs."""
        return output

    @abstractmethod
    def predict(self, command: Command) -> tuple[Shape, bytes | None]:
        """The command's shape and output. An output in the core's own format is None."""

    def learn(self, output: bytes) -> None:  # noqa: B027
        """Hear the oldest output that `predict` left open, to recognise it when it returns."""

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        """A job that moves about `size` bytes in one command."""
        return []

    def overlong(self, size: int, rng: random.Random) -> list[Command]:
        """A job whose last command declares exactly `size` bytes, a multiple of 256, and moves
        only a few words."""
        return []

    def jobs_after_reset(self, rng: random.Random) -> list[list[Command]]:
        """Jobs that show, when they are the first after a reset, that it has erased any secret."""
        return []

    def with_secrets(self, job: Sequence[Command], secret: random.Random) -> list[Command]:
        """The job with other secrets, drawn as `Algorithm.request_with_secrets` draws them."""
        return [replace(command, data=secret.randbytes(len(command.data))) for command in job]

    def input_sizes(self) -> dict[Operation, tuple[int, ...]]:
        """The operations whose input may have only certain lengths, such as a key's."""
        return {}

    def public_input(self) -> PublicInput | None:
        """The input that may set the core's pace, such as a saved state's choice of algorithm."""
        return None

    def unfinishable(self) -> Command | None:
        """A command that the core leaves incomplete, if there is one."""
        return None


def random_bytes(rng: random.Random, size: int) -> bytes:
    """Costs `rng` one decision, however long the data is."""
    return random.Random(rng.getrandbits(32)).randbytes(size)
