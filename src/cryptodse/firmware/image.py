"""Read a linked firmware: its bytes, its symbols and its sizes."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from cryptodse.errors import StageError
from cryptodse.firmware.activity import PROGRAM_FOLDER, activities
from cryptodse.stages.stage import Facts


def read_image(path: Path, wanted: Collection[str], owners: Sequence[str]) -> Facts:
    """Write the memory's contents and the code's activities beside `path`; return the rest."""
    with path.open("rb") as file:
        elf = ELFFile(file)
        sections = {section.name: section for section in elf.iter_sections()}
        base, contents = sections[".harness"]["sh_addr"], b""
        for name in (".harness", ".text", ".rodata", ".data"):
            if name in sections:
                start = sections[name]["sh_addr"] - base
                contents = contents.ljust(start, b"\0") + sections[name].data()
        code_end = sections[".text"]["sh_addr"] + sections[".text"]["sh_size"]
        path.with_suffix(".bin").write_bytes(contents)
        path.with_suffix(".activities").write_bytes(activities(elf, base, code_end - base, owners))
        lines = sorted(_program_lines(elf.get_dwarf_info()), key=lambda row: (row[0], bool(row[1])))
        table = sections[".symtab"]
        assert isinstance(table, SymbolTableSection)
        defined = [symbol for symbol in table.iter_symbols() if symbol["st_shndx"] != "SHN_UNDEF"]

    def size(*names: str) -> int:
        return sum(sections[name]["sh_size"] for name in names if name in sections)

    addresses = {symbol.name: symbol["st_value"] for symbol in defined if symbol.name in wanted}
    if missing := sorted(set(wanted) - set(addresses)):
        raise StageError(f"the firmware does not define {', '.join(missing)}")
    return {
        "symbols": addresses,
        "lines": lines,
        "functions": [
            [symbol["st_value"], symbol["st_size"], symbol.name]
            for symbol in defined
            if symbol["st_info"]["type"] == "STT_FUNC"
        ],
        "code_bytes": size(".text", ".rodata", ".data"),
        "static_bytes": size(".data", ".bss", ".noinit"),
    }


def _program_lines(dwarf: Any) -> Iterator[tuple[int, str]]:
    """From each address on, the line of the user's program, or nothing."""
    for unit in dwarf.iter_CUs():
        if unit.get_top_DIE().attributes["DW_AT_name"].value.startswith(PROGRAM_FOLDER.encode()):
            table = dwarf.line_program_for_CU(unit)
            for state in (entry.state for entry in table.get_entries() if entry.state):
                name = table["file_entry"][state.file - 1].name.decode(errors="replace")
                if state.end_sequence or state.line:
                    yield state.address, "" if state.end_sequence else f"{name}:{state.line}"


def describe_address(firmware: Facts, address: int) -> str:
    line = next((text for start, text in reversed(firmware["lines"]) if start <= address), "")
    for start, size, name in firmware["functions"]:
        if start <= address < start + size:
            return f"{line or f'{address:#x}'} ({name}+{address - start:#x})"
    return f"{address:#x}"
