"""Drive a bare core over streams that never stall: the fast way, for vectors and timing."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.interfaces.core import Command
from cryptodse.sim.cocotb_run import ALL_ZEROS, run_cocotb
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.process import TOOL_SECONDS

ORDERS, ANSWERS = "orders.pickle", "answers.pickle"


class CommandSequence(ABC):
    """Commands for a core, of which the later may depend on the outputs of the earlier."""

    @abstractmethod
    def commands(self) -> Generator[Sequence[Command], bytes, bytes]:
        """Yield commands, receive their outputs joined, and in the end return an answer."""


@dataclass(frozen=True)
class FixedSequence(CommandSequence):
    """Commands that do not depend on any output."""

    given: Sequence[Command]

    def commands(self) -> Generator[Sequence[Command], bytes, bytes]:
        return (yield self.given)


@dataclass(frozen=True)
class Answer:
    """What a core made of a sequence.

    `cycles` runs from the first command to the core's readiness for another.
    """

    output: bytes
    cycles: int
    stuck: bool = False


def run_on_core(
    model: Artifact,
    sequences: Sequence[CommandSequence],
    folder: Path,
    latency: int,
    waves: Path | None = None,
    power_up: int = ALL_ZEROS,
    *,
    settles: bool = True,
) -> list[Answer]:
    """If it `settles`, the core gets its whole latency before each sequence.

    Otherwise a sequence begins once the core is ready, and its cycles may include earlier work.
    """
    (folder / ORDERS).write_bytes(pickle.dumps((sequences, latency, settles)))
    run_cocotb(
        model,
        "cryptodse.verify.benches.direct",
        folder,
        seconds=4 * TOOL_SECONDS,
        waves=waves,
        power_up=power_up,
    )
    return pickle.loads((folder / ANSWERS).read_bytes())
