"""Read a linked firmware: its bytes, its symbols and its sizes."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from elftools.elf.constants import SH_FLAGS

from cryptodse.errors import StageError
from cryptodse.firmware.activity import Activity, ActivityTable, Origin, our_units
from cryptodse.interfaces.memory_map import Regions
from cryptodse.stages.stage import Facts

_NO_CONTENTS = "SHT_NOBITS"


def read_image(
    path: Path,
    regions: Regions,
    wanted: Collection[str],
    owners: Sequence[str],
    origins: Mapping[str, Origin],
    recoded: Callable[[bytes], bytes] | None = None,
) -> Facts:
    """Write the memory's contents and the code's activities beside `path`; return the rest.

    `origins` has the files that were linked besides our own. Instructions are `recoded`.
    """
    from elftools.elf.elffile import ELFFile  # late, so that a command starts sooner
    from elftools.elf.sections import SymbolTableSection

    with path.open("rb") as file:
        elf = ELFFile(file)
        loaded = [s for s in elf.iter_sections() if s["sh_flags"] & SH_FLAGS.SHF_ALLOC]
        _check_fit(loaded, regions.image)
        # Our start-up code clears .bss, but a user's variables may lie in any section, and be many.
        filled = [each for each in loaded if origins or each["sh_type"] != _NO_CONTENTS]
        memory = _contents(filled, regions.image.start)

        code = [each for each in loaded if each["sh_flags"] & SH_FLAGS.SHF_EXECINSTR]
        units = our_units(elf)
        table = ActivityTable(range(regions.image.start, max(map(_end_of, code))))
        table.mark_our_files(units, owners)
        table.mark_linked_files(path.with_suffix(".map"), [each.name for each in code], origins)
        table.mark_named_functions([*filter(table.is_driver, units)])
        path.with_suffix(".activities").write_bytes(table.bytes)
        lines = _program_lines(units, table) if origins else ()
        lines = sorted(lines, key=lambda row: (row[0], bool(row[1])))

        xlen = elf.elfclass
        symbols = elf.get_section_by_name(".symtab")
        assert isinstance(symbols, SymbolTableSection)
        defined = [each for each in symbols.iter_symbols() if each["st_shndx"] != "SHN_UNDEF"]
        places = {elf.get_section_index(each.name) for each in code}
        in_code = [each for each in defined if each["st_shndx"] in places]

    if recoded:
        for span in _instruction_spans(code, in_code):
            place = slice(span.start - regions.image.start, span.stop - regions.image.start)
            memory[place] = recoded(bytes(memory[place]))
    path.with_suffix(".bin").write_bytes(memory)

    exported = (each for each in defined if each["st_info"]["bind"] != "STB_LOCAL")
    addresses = {each.name: each["st_value"] for each in exported}
    if missing := sorted(set(wanted) - set(addresses)):
        raise StageError(f"the firmware does not define {', '.join(missing)}")
    counted = [each for each in loaded if each.name != ".harness"]
    constants_end = max(_end_of(s) for s in loaded if not s["sh_flags"] & SH_FLAGS.SHF_WRITE)
    return {
        "symbols": {n: at for n, at in addresses.items() if n in wanted or n.startswith("cdse_")},
        "xlen": xlen,
        "stack_top": regions.stack_top,
        "variables_start": -(-constants_end // 4) * 4,  # all before it may lie in flash
        "lines": lines,
        "functions": [
            [symbol["st_value"], symbol["st_size"], symbol.name]
            for symbol in defined
            if symbol["st_info"]["type"] == "STT_FUNC"
        ],
        "code_bytes": sum(s["sh_size"] for s in counted if s["sh_type"] != _NO_CONTENTS),
        "static_bytes": sum(s["sh_size"] for s in counted if s["sh_flags"] & SH_FLAGS.SHF_WRITE),
    }


def _end_of(section: Any) -> int:
    return section["sh_addr"] + section["sh_size"]


def _instruction_spans(code: Sequence[Any], symbols: Sequence[Any]) -> Iterator[range]:
    """In a section of code, the assembler marks where data begins with `$d`, and ends with `$x`."""
    marks = {s["st_value"]: s.name[:2] for s in symbols if s.name.startswith(("$d", "$x"))}
    for section in code:
        whole = range(section["sh_addr"], _end_of(section))
        starts = sorted({whole.start, *filter(whole.__contains__, marks)})
        for start, stop in pairwise([*starts, whole.stop]):
            if marks.get(start) != "$d":
                yield range(start, stop)


def _check_fit(sections: Sequence[Any], room: range) -> None:
    if (end := max(map(_end_of, sections))) > room.stop:
        largest = max(sections, key=lambda each: each["sh_size"])
        raise StageError(
            f"code and data take {end - room.start:,} bytes, {largest['sh_size']:,} of them in "
            f"{largest.name}; the limit is {len(room):,}"
        )


def _contents(sections: Sequence[Any], base: int) -> bytearray:
    memory = bytearray(max(map(_end_of, sections)) - base)
    for section in sections:
        if section["sh_type"] != _NO_CONTENTS:
            memory[section["sh_addr"] - base : _end_of(section) - base] = section.data()
    return memory


def _program_lines(units: Sequence[Any], table: ActivityTable) -> Iterator[tuple[int, str]]:
    """From each address on, the line of the user's program, or nothing."""
    for unit in units:
        if not (lines := unit.dwarfinfo.line_program_for_CU(unit)):
            continue
        folders = [b"", *lines["include_directory"]]
        paths = (posixpath.join(folders[each.dir_index], each.name) for each in lines["file_entry"])
        names = [posixpath.normpath(path).decode(errors="replace") for path in paths]
        is_programs = None  # of the current sequence, whose first address tells
        for state in (entry.state for entry in lines.get_entries() if entry.state):
            if is_programs is None:
                is_programs = table.activity_at(state.address) == Activity.PROGRAM
            if is_programs and state.end_sequence:
                yield state.address, ""
            elif is_programs and state.line:
                yield state.address, f"{names[state.file - 1]}:{state.line}"
            if state.end_sequence:
                is_programs = None


def describe_address(firmware: Facts, address: int) -> str:
    line = next((text for start, text in reversed(firmware["lines"]) if start <= address), "")
    for start, size, name in firmware["functions"]:
        if start <= address < start + size:
            return f"{line or f'{address:#x}'} ({name}+{address - start:#x})"
    return f"{address:#x}"
