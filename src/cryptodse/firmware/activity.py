"""What each instruction is for, told by where it came from, so that telling costs no cycle."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from cryptodse.firmware.clang import COMPILED_IN

OWNER_SHIFT, OWNER_BITS = 3, 4
FREE_SHIFT = OWNER_SHIFT + OWNER_BITS


class Activity(IntEnum):
    """What the CPU is doing in an instruction."""

    AS_CALLER = 0  # the C library
    OVERHEAD = 1
    DRIVER = 2
    MOVING = 3
    AWAITING = 4
    UNTIMED = 5  # what a program only reports with
    PROGRAM = 6
    UPKEEP = 7  # fences, and the cleaning and invalidating of caches


class Origin(NamedTuple):
    """What a piece of code is for, and whose it is.

    `owner` is an engine's number from 1, or 0 for none. Code that `is_free` waits where a program
    could have done other work.
    """

    activity: Activity
    owner: int = 0
    is_free: bool = False

    def encode(self) -> int:
        return self.is_free << FREE_SHIFT | self.owner << OWNER_SHIFT | self.activity

    @staticmethod
    def decode(byte: int) -> "Origin":
        owner = (byte >> OWNER_SHIFT) % (1 << OWNER_BITS)
        return Origin(Activity(byte % (1 << OWNER_SHIFT)), owner, bool(byte >> FREE_SHIFT))


class InKernel(IntEnum):
    """The owners of the cycles that Linux takes. They lie above those of any design's engines."""

    ENGINE = 12
    DRIVER = 13
    COPIES = 14
    SYSTEM_CALL = 15


ASLEEP = Origin(Activity.AWAITING, InKernel.ENGINE)
_BY_PREFIX = {
    "move_": Origin(Activity.MOVING),
    "await_": Origin(Activity.AWAITING),
    "idle_": Origin(Activity.AWAITING, is_free=True),
    "upkeep_": Origin(Activity.UPKEEP),
}
_FUNCTIONS = ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine")
# A line of the linker's map: an address, a size, and an output section or, indented, an input file.
_MAP_LINE = re.compile(r" *([0-9a-f]+) +[0-9a-f]+ +([0-9a-f]+) +\d+ ( {8})?([^\s:(]+)")


class ActivityTable:
    """A byte for each halfword of code: its `Origin`."""

    def __init__(self, code: range) -> None:
        self._code = code
        self.bytes = bytearray([Activity.OVERHEAD] * (len(code) // 2))

    def activity_at(self, address: int) -> Activity | None:
        if address not in self._code:
            return None
        return Origin.decode(self.bytes[self._index(address)]).activity

    def mark_our_files(self, units: Sequence[Any], owners: Sequence[str]) -> None:
        """A file in an owner's folder is its driver. Any other is overhead."""
        for top in (unit.get_top_DIE() for unit in units):
            folder, _, name = _name(top).removeprefix("./").rpartition("/")
            for span in _ranges(top):
                if folder in owners:
                    self._mark(span, Origin(Activity.DRIVER, owners.index(folder) + 1))
                elif name == "runtime.c":
                    self._mark(span, Origin(Activity.AS_CALLER))

    def mark_linked_files(
        self, link_map: Path, sections: Collection[str], origins: Mapping[str, Origin]
    ) -> None:
        """By the linker's map, since a library may have no debug information."""
        is_code = False
        for line in filter(None, map(_MAP_LINE.match, link_map.read_text("latin-1").splitlines())):
            start, size, is_input, name = int(line[1], 16), int(line[2], 16), line[3], line[4]
            if not is_input:
                is_code = name in sections
            elif is_code and name in origins:
                self._mark(range(start, start + size), origins[name])

    def mark_named_functions(self, units: Sequence[Any]) -> None:
        """Within a driver a function's name can say more, also where it is inlined."""
        for entry in (entry for unit in units for entry in unit.iter_DIEs()):
            for prefix, origin in _BY_PREFIX.items():
                if entry.tag in _FUNCTIONS and _name(entry).startswith(prefix):
                    for span in _ranges(entry):
                        self._mark(span, origin._replace(owner=self._owner_at(span.start)))

    def is_driver(self, unit: Any) -> bool:
        return any(self._owner_at(span.start) for span in _ranges(unit.get_top_DIE()))

    def _owner_at(self, address: int) -> int:
        return Origin.decode(self.bytes[self._index(address)]).owner if address in self._code else 0

    def _mark(self, span: range, origin: Origin) -> None:
        if span.start in self._code and span.stop <= self._code.stop:  # or the linker dropped it
            first, end = self._index(span.start), self._index(span.stop)
            self.bytes[first:end] = [origin.encode()] * (end - first)

    def _index(self, address: int) -> int:
        return (address - self._code.start) // 2


def our_units(elf: Any) -> list[Any]:
    """The debug information of what we compiled. That of a user's objects may be of any kind."""

    def is_ours(unit: Any) -> bool:
        folder = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
        return folder is not None and folder.value == COMPILED_IN.encode()

    return [
        unit for unit in elf.get_dwarf_info().iter_CUs() if unit["version"] == 4 and is_ours(unit)
    ]


def _name(entry: Any) -> str:
    if "DW_AT_abstract_origin" in entry.attributes:
        entry = entry.get_DIE_from_attribute("DW_AT_abstract_origin")
    name = entry.attributes.get("DW_AT_name")
    return name.value.decode(errors="replace") if name else ""


def _ranges(entry: Any) -> Iterator[range]:
    attributes = entry.attributes
    if "DW_AT_ranges" in attributes:
        start = entry.cu.get_top_DIE().attributes.get("DW_AT_low_pc")
        origin = start.value if start else 0
        lists = entry.dwarfinfo.range_lists()
        for each in lists.get_range_list_at_offset(attributes["DW_AT_ranges"].value, entry.cu):
            if hasattr(each, "base_address"):
                origin = each.base_address
            else:
                yield range(origin + each.begin_offset, origin + each.end_offset)
    elif "DW_AT_high_pc" in attributes:
        low, high = attributes["DW_AT_low_pc"].value, attributes["DW_AT_high_pc"]
        yield range(low, high.value if high.form == "DW_FORM_addr" else low + high.value)
