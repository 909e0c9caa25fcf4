"""The scoreboard's bookkeeping."""

from collections import deque
from dataclasses import dataclass

from cryptodse.interfaces.core import Command
from cryptodse.interfaces.core_model import Shape
from cryptodse.verify.mismatch import mismatch


@dataclass(frozen=True)
class Prediction:
    """A command, with its shape and the output that the model expects of it."""

    command: Command
    shape: Shape
    output: bytes | None


class InOrderComparator:
    """Matches outputs to predictions in order. Each method returns the problem it found."""

    def __init__(self) -> None:
        self.pending: deque[Prediction] = deque()
        self.comparisons = 0

    def settle(self, output: bytes) -> str | None:
        if not self.pending:
            return f"an output came that no command asked for: {output[:16].hex()}"
        prediction = self.pending.popleft()
        if prediction.output is None:
            return None
        self.comparisons += bool(prediction.output)
        problem = mismatch(output, prediction.output, prediction.command.data)
        return problem and f"{prediction.command}: {problem}"

    def close(self) -> str | None:
        if self.pending:
            return f"{len(self.pending)} commands gave no output, first {self.pending[0].command}"
        return None if self.comparisons else "nothing was compared"
