"""A kind of algorithm: those that share a part of the C API."""

from dataclasses import dataclass
from typing import Literal

from cryptodse.interfaces.params import Parameter


@dataclass(frozen=True, kw_only=True)
class RunOption:
    """An option of `cryptodse run`.

    A `hex` one gives bytes and a `flag` gives `True`, for the request. A `size` `sets` a workload
    key. `refusal` follows the name of an algorithm that has no use for it.
    """

    name: str
    type: Literal["hex", "flag", "size"]
    help: str
    refusal: str = ""
    sets: Parameter | None = None


@dataclass(frozen=True, kw_only=True)
class Kind:
    """What the algorithms of one kind share besides their base class."""

    name: str
    run_options: tuple[RunOption, ...] = ()
