"""The inputs of one use of an algorithm."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    """What one use of an algorithm is given. A kind that takes more than `data` has a subclass."""

    data: bytes

    @property
    def message_sizes(self) -> list[int]:
        return [len(self.data)]
