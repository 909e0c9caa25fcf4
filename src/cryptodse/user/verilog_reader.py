"""Read a user's Verilog or SystemVerilog into Yosys, or say why that cannot be done.

The sources are first elaborated under a probe, a module of ours that instantiates the top. That is
quick, and settles the language's version and what each parameter's value means. The real reading
follows.
"""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cryptodse.errors import KilledError, StageError, TimeLimitError
from cryptodse.interfaces.params import Params
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.rtl import Rtl
from cryptodse.user.rtl_places import Places
from cryptodse.user.slang import DEFINES, Diagnostic, Slang, errors_in
from cryptodse.user.source_tree import SourceTree
from cryptodse.user.verilog_values import as_constant, as_name, is_name
from cryptodse.user.wide_cases import has_wide_case

MISSING_MODULE = (
    "Add the file that defines it to `sources`. If it is a vendor's cell, add a plain Verilog "
    "model of it, or choose the design's generic variant with `defines` or `parameters`."
)
_ENCRYPTED = "encrypted IP cannot be read. Ask its vendor for the plain RTL."
_HIDE_IT = "Hardware cannot do that: put it under `ifndef SYNTHESIS."
_OTHER_LANGUAGES = {
    (".vhd", ".vhdl"): (
        "VHDL is not supported. Convert it with `ghdl --synth --out=verilog FILES -e {top} > "
        "{top}.v`, and list that file."
    ),
    (".scala", ".fir"): "Chisel, SpinalHDL and FIRRTL are not read. List the Verilog they emit.",
    (".bsv", ".bs"): "Bluespec is not read. List the Verilog that `bsc -verilog` writes.",
    (".c", ".cc", ".cpp"): "C is no RTL. List it under `driver`, or list your HLS tool's Verilog.",
    (".py",): "Python is no Verilog. For an Amaranth core, write `amaranth: FILE.py:Class`.",
    (".edf", ".edif", ".edn", ".ngc", ".dcp", ".xci", ".xco", ".qip", ".qsys"): (
        "a vendor's netlist or packaged IP cannot be read. List the RTL that it was made from."
    ),
}
# What to do about an error, by how slang words it.
_ADVICE = {
    "unknown module": MISSING_MODULE,
    "No such file": "Name the folder that holds it under `includes`.",
    "failed to open file": "It is looked for beside the source, then in `includes`.",
    "'`protect": _ENCRYPTED.capitalize(),
    "unsupported system task": _HIDE_IT,
}
_STOPPING_TASK = r"unsupported system task '\$(finish|stop|fatal|error)'"
_SIMULATION_TASK = (
    r"unsupported system task '\$(finish|stop|fatal|error|f?(display|write|strobe|monitor)\w*"
    r"|fflush|fclose|dump\w+|timeformat|printtimescale|assert(on|off|kill))'"
)
_PROBE, _PROBE_TOP = "cdse_probe.sv", "cdse_probe"
_UNDER_PROBE = (_PROBE, f"--top={_PROBE_TOP}")
_NUMBER_TYPES = ("int", "integer", "shortint", "longint", "byte", "real")


class VerilogReader:
    """Reads a user's Verilog into Yosys."""

    def __init__(
        self, rtl: Rtl, tree: SourceTree, parameters: Params, tools: Toolchain, folder: Path
    ) -> None:
        self._rtl, self._tree, self._parameters, self._folder = rtl, tree, parameters, folder
        self._places = Places(tree, folder)
        self._slang = Slang(rtl, tree, tools, folder)
        # Each parameter's value in Verilog. A word is a name until that proves to be undeclared.
        self._values = {
            name: as_name(value) if is_name(value) else as_constant(value)
            for name, value in parameters.items()
        }

    def read(self, then: str) -> None:
        """Run the Yosys commands `then` on the design, whose top is the user's."""
        self._refuse_other_languages()
        self._elaborate()
        tree = self._slang.syntax_tree(*_UNDER_PROBE)
        self._refuse_strings_for_numbers(tree)
        if not (has_wide_case(tree) and self._read_without_slang(then)):
            self._read_with_slang(then)

    def _refuse_other_languages(self) -> None:
        for path in self._tree.sources:
            for suffixes, advice in _OTHER_LANGUAGES.items():
                if path.suffix.lower() in suffixes:
                    place = self._places.line(str(path), 1)
                    raise StageError(f"{place}: {advice.format(top=self._rtl.top)}")

    def _elaborate(self) -> None:
        found = self._probe()
        if any(each.file != _PROBE for each in errors_in(found)):
            # A `.v` file may be older than SystemVerilog, and call a signal `bit` or `final`.
            self._slang.options.append("--map-keyword-version=1364-2005+/.../*.v")
            if len(errors_in(as_verilog := self._probe())) < len(errors_in(found)):
                found = as_verilog
            else:
                self._slang.options.pop()
        unknown = (self._parameter_at(each) for each in errors_in(found))
        if words := [name for name in unknown if name and is_name(self._parameters[name])]:
            self._values |= {name: as_constant(self._parameters[name]) for name in words}
            found = self._probe()

        for each in found:
            if each.option == "protected-envelope":
                raise StageError(f"{self._places.line(each.file, each.line)}: {_ENCRYPTED}")
        self._refuse_errors(found)
        for each in found:
            if each.option == "constant-conversion" and (name := self._parameter_at(each)):
                raise self._bad_parameter(name, f"does not fit: {each.message}")

    def _probe(self) -> list[Diagnostic]:
        """Unlike slang's `-G`, an instance refuses a name that is no parameter."""
        lines = ",\n".join(f".{name}({value})" for name, value in self._values.items())
        probe = f"module {_PROBE_TOP}; {self._rtl.top} #(\n{lines}\n) probed(); endmodule\n"
        (self._folder / _PROBE).write_text(probe)
        return self._slang.run(*_UNDER_PROBE, "--ast-compilation-only")

    def _parameter_at(self, diagnostic: Diagnostic) -> str | None:
        """The probe has a line for each, from its second on."""
        by_line = dict(enumerate(self._values, 2))
        return by_line.get(diagnostic.line) if diagnostic.file == _PROBE else None

    def _refuse_strings_for_numbers(self, tree: dict[str, Any]) -> None:
        """Verilog would take a misspelt name's letters as the number."""
        (probe,) = (each for each in tree["members"] if each["name"] == _PROBE_TOP)
        (top,) = (each for each in probe["body"]["members"] if each["name"] == "probed")
        for member in top["body"].get("members", ()):
            is_string = self._values.get(member.get("name"), "").startswith('"')
            if is_string and member.get("type", "").removesuffix(" unsigned") in _NUMBER_TYPES:
                raise self._bad_parameter(member["name"], "is no number, and names no constant")

    def _bad_parameter(self, name: str, problem: str) -> StageError:
        return StageError(
            f"{self._rtl.place}: parameter {name}: {self._parameters[name]} {problem}"
        )

    def _read_with_slang(self, then: str) -> None:
        overrides = (f"-G{name}={value}" for name, value in self._values.items())
        arguments = [f"--top={self._rtl.top}", *overrides]
        try:
            found = self._slang.run(*arguments, then=then)
        except StageError as error:
            if "System task" not in str(error):
                raise
            # Yosys stops at a format such as `%f`, and does not say where.
            raise StageError(f"{error} {_HIDE_IT}") from None
        while self._fetch_memory_files(found):
            found = self._slang.run(*arguments, then=then)
        if not errors_in(found):
            return

        # slang takes a task such as `$finish` for an error, but builds the rest. Once those are
        # known to be the only errors, they are waived. One that stops an `initial` block is no
        # leftover of a test bench, though: it is how a module refuses its parameters.
        initial = {(n.file, n.line, n.column) for n in found if "--ignore-initial" in n.message}
        for each in errors_in(found):
            is_initial = (each.file, each.line, each.column) in initial
            if is_initial and (task := re.match(_STOPPING_TASK, each.message)):
                raise StageError(
                    f"{self._places.line(each.file, each.line)}: the design stops itself here, "
                    f"with ${task[1]}. Check its `parameters` and `defines`."
                )
        self._refuse_errors([n for n in found if not re.match(_SIMULATION_TASK, n.message)])
        (self._folder / "waivers.toml").write_text('[[waivers]]\nfile = "..."\n')
        self._refuse_errors(self._slang.run(*arguments, "--waiver-file=waivers.toml", then=then))

    def _fetch_memory_files(self, found: Sequence[Diagnostic]) -> bool:
        """slang looks for `$readmemh`'s file here and beside the source, but not in `includes`."""
        fetched = False
        for each in errors_in(found):
            if missing := re.fullmatch(r"failed to open file '(.+)'", each.message):
                copy = (self._folder / missing[1]).resolve()
                candidates = (self._folder / folder / missing[1] for folder in self._slang.folders)
                original = next(filter(Path.is_file, candidates), None)
                if original and copy.is_relative_to(self._folder.resolve()) and not copy.exists():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(original, copy)
                    fetched = True
        return fetched

    def _read_without_slang(self, then: str) -> bool:
        """With Yosys's older front end, which knows less SystemVerilog. Says whether it could."""
        slang = self._slang
        folders = " ".join(f"-I{each}" for each in slang.folders)
        script = [f"read_verilog -sv {DEFINES}"]
        for source, beside in zip(slang.sources, slang.besides, strict=True):
            script.append(f"read_verilog -sv -defer -nodisplay -I{beside} {folders} {source}")
        script += [
            f"read_verilog -sv {_PROBE}",
            f"hierarchy -check -top {_PROBE_TOP}",
            f"delete {_PROBE_TOP}",
            "hierarchy -auto-top",
        ]
        try:
            slang.yosys("; ".join([*script, then]))
        except (TimeLimitError, KilledError):
            raise
        except StageError:
            return False
        return True

    def _refuse_errors(self, found: Sequence[Diagnostic]) -> None:
        """Names the first error in the user's files, as those in the probe may follow from it."""
        errors = errors_in(found)
        for each in errors:
            if line := self._places.line(each.file, each.line):
                advice = (text for words, text in _ADVICE.items() if words in each.message)
                raise StageError(
                    ". ".join([f"{line}:{each.column}: error: {each.message}", *advice])
                )
        for each in errors:
            message = each.message
            if message == f"unknown module '{self._rtl.top}'":
                message = f"'{self._rtl.top}' is not a valid top-level module: no source defines it"
            elif (name := self._parameter_at(each)) and "does not exist" not in message:
                raise self._bad_parameter(name, f"is not valid: {message}")
            raise StageError(f"{self._rtl.place}: {message}")
