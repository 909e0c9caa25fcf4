"""A table beside the main one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExtraTable:
    """The first `text_columns` hold words, and the rest numbers."""

    title: str
    note: str
    headings: list[str]
    rows: list[list[str]]
    text_columns: int = 2
    leads: bool = False  # on the page, it comes before the charts
