"""How a coupling declares its registers, for its hardware, its C and a bundle's descriptions."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Self

from cryptodse.interfaces.core import COMMAND, LENGTH_BITS


class Access(Enum):
    """What software can do with a field. Hardware changes every field that can be read."""

    WRITE_ONLY = auto()  # it reads as 0
    READ_ONLY = auto()
    CLEARED_BY_WRITE = auto()  # whatever is written
    QUEUE = auto()  # a write pushes, and a read pops


@dataclass(frozen=True)
class Field:
    """Some bits of a register."""

    name: str
    bits: int
    access: Access


COMMAND_FIELDS = tuple(
    Field(str(name), field.width, Access.WRITE_ONLY) for name, field in COMMAND if field.offset < 32
)
OUT_BYTES_FIELDS = (Field("value", LENGTH_BITS, Access.WRITE_ONLY),)
ADDRESS_FIELDS = (Field("value", 32, Access.WRITE_ONLY),)


class Registers(IntEnum):
    """Each member is an offset, with its fields from bit 0 up and the words that describe it."""

    fields: tuple[Field, ...]
    meaning: str

    def __new__(cls, offset: int, fields: tuple[Field, ...] = (), meaning: str = "") -> Self:
        member = int.__new__(cls, offset)
        member._value_, member.fields, member.meaning = offset, fields, meaning
        return member
