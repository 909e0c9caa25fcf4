"""What each instruction is for, read from debug information, so that telling costs no cycle."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any

OWNER_SHIFT = 3
PROGRAM_FOLDER = "user.program"  # which no engine can be named


class Activity(IntEnum):
    """`rtl/cdse_profile.sv` has the same numbers."""

    AS_CALLER = 0  # the C library
    OVERHEAD = 1
    DRIVER = 2
    MOVING = 3
    AWAITING = 4
    UNTIMED = 5  # what a program only reports with
    PROGRAM = 6


_BY_PREFIX = {"move_": Activity.MOVING, "await_": Activity.AWAITING}
_BY_FILE = {
    "runtime.c": Activity.AS_CALLER,
    "libc.c": Activity.AS_CALLER,
    "untimed.c": Activity.UNTIMED,
}


def activities(elf: Any, base: int, size: int, owners: Sequence[str]) -> bytes:
    """A byte for each halfword of code: its activity and, above that, its owner's number from 1.

    A file in an owner's folder is driver, and any other overhead. Within those, a function's
    name can say more, also where it is inlined.
    """
    table = bytearray([Activity.OVERHEAD] * (size // 2))

    def paint(entry: Any, activity: Activity, owner: int) -> None:
        for begin, end in _ranges(entry, dwarf):
            if base <= begin < end <= base + size:  # what the linker dropped lies elsewhere
                span = slice((begin - base) // 2, (end - base) // 2)
                table[span] = bytes([owner << OWNER_SHIFT | activity]) * (span.stop - span.start)

    dwarf = elf.get_dwarf_info()
    for unit in dwarf.iter_CUs():
        top = unit.get_top_DIE()
        path = _name(top)
        folder = path.removeprefix("./").rpartition("/")[0]
        owner = owners.index(folder) + 1 if folder in owners else 0
        usual = {"": Activity.OVERHEAD, PROGRAM_FOLDER: Activity.PROGRAM}.get(
            folder, Activity.DRIVER
        )
        paint(top, _BY_FILE.get(path, usual), owner)
        for entry in unit.iter_DIEs() if owner else ():
            if entry.tag in ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine"):
                for prefix, activity in _BY_PREFIX.items():
                    if _name(entry).startswith(prefix):
                        paint(entry, activity, owner)
    return bytes(table)


def _name(entry: Any) -> str:
    if "DW_AT_abstract_origin" in entry.attributes:
        entry = entry.get_DIE_from_attribute("DW_AT_abstract_origin")
    name = entry.attributes.get("DW_AT_name")
    return name.value.decode(errors="replace") if name else ""


def _ranges(entry: Any, dwarf: Any) -> Iterator[tuple[int, int]]:
    attributes = entry.attributes
    if "DW_AT_ranges" in attributes:
        start = entry.cu.get_top_DIE().attributes.get("DW_AT_low_pc")
        origin = start.value if start else 0
        for each in dwarf.range_lists().get_range_list_at_offset(attributes["DW_AT_ranges"].value):
            if hasattr(each, "base_address"):
                origin = each.base_address
            else:
                yield origin + each.begin_offset, origin + each.end_offset
    elif "DW_AT_high_pc" in attributes:
        low, high = attributes["DW_AT_low_pc"].value, attributes["DW_AT_high_pc"]
        yield low, high.value + low * (high.form != "DW_FORM_addr")
