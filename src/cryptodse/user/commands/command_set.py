"""What a user's stream core must understand in order to do its algorithms."""

from abc import ABC, abstractmethod

from cryptodse.interfaces.core import Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import Sources


class CommandSet(ABC):
    """Some operations, with the model that tests them and the C that issues them.

    `docs/own-cores.md` specifies each set.
    """

    @property
    @abstractmethod
    def operations(self) -> tuple[Operation, ...]: ...

    @abstractmethod
    def model(self) -> CoreModel: ...

    @abstractmethod
    def driver(self) -> Sources:
        """The C on top of `engine.h`. The family's public header is not among it."""
