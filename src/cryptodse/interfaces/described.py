"""An enumeration that documents its members."""

from enum import IntEnum
from typing import Self


class Described(IntEnum):
    """Codes, each with the words that a header or a bundle prints beside it."""

    meaning: str

    def __new__(cls, value: int, meaning: str = "") -> Self:
        member = int.__new__(cls, value)
        member._value_, member.meaning = value, meaning
        return member
