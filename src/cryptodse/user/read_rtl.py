"""Turn a user's RTL into one flat module with our ports, which is all that later stages see."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from amaranth.back import rtlil  # pyright: ignore[reportAttributeAccessIssue]

from cryptodse.errors import StageError, TimeLimitError
from cryptodse.interfaces.params import Params
from cryptodse.resources import read_files
from cryptodse.stages.amaranth import elaborating
from cryptodse.stages.stage import Artifact, Facts, Stage, write_files
from cryptodse.toolchain.tools import Toolchain
from cryptodse.user.bit_netlist import BitNetlist
from cryptodse.user.python_code import PythonCode
from cryptodse.user.rtl import Rtl
from cryptodse.user.rtl_faults import LOOK_UPS, Faults
from cryptodse.user.rtl_places import Places
from cryptodse.user.rtl_wrapper import INNER, Wrapper
from cryptodse.user.slang import run_yosys_on
from cryptodse.user.verilog_reader import MISSING_MODULE, VerilogReader
from cryptodse.user.verilog_values import as_argument

_QUIET_SECONDS = 10
_TABLES = "constant_tables.v"
# What follows either front end: `inner.il` is the design, and `inner.json` is for the checks.
_FLATTEN_ALL = "setattr -unset keep_hierarchy; setattr -mod -unset keep_hierarchy; flatten"
# For a `(* full_case *)`, slang makes a latch whose enable is either 1 or undefined. Synthesis
# tools take that for 1, and so for a wire. Each round sees through one more level of nested cases.
_OPEN_FULL_CASES = (
    "select -set enables t:$dlatch %ci1:+[EN] w:* %i %ci*:+$pmux,$mux[A,B,Y]; "
    + "; ".join(["opt_expr -mux_undef @enables; opt_reduce @enables"] * 8)
)
_AFTER_READING = (
    f"proc; flatten; delete t:$print t:$check; {_OPEN_FULL_CASES}; rename -top {INNER}; "
    f"write_rtlil inner.il; {_FLATTEN_ALL}; json -o inner.json {INNER}"
)
# A tri-state bus becomes a multiplexer. `-formal` does that at output ports too, with assertions.
_TRISTATES_TO_LOGIC = "opt_clean; simplemap t:$tribuf; tribuf -formal; delete t:$assert t:$check"
_FORGET_PATHS = "-remove src -remove cell_src -remove module_src"


@dataclass(frozen=True)
class ReadRtl(Stage):
    """Writes `core.il`, which names no path. If the core has a latch, the fact `latch` says where.

    A latch simulates well, so it is refused only where an area is asked for.
    """

    kind = "own-rtl"
    outputs = ("core.il",)
    reads_user_files = True

    rtl: Rtl
    parameters: Params

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        try:
            with self._saying_if_slow():
                return _Reading(self.rtl, tools, folder).run(self.parameters)
        except TimeLimitError:
            raise TimeLimitError(
                f"{self.rtl.place}: reading {self.rtl.top} took more than {self.rtl.read_seconds} "
                f"s. Allow more with `{self.rtl.section}.{self.rtl.name}.read_seconds`. The usual "
                "cause is a `case` with many wide, sparse items, which reads at once in an "
                "`always_comb`."
            ) from None

    @contextmanager
    def _saying_if_slow(self) -> Iterator[None]:
        message = f"Still reading {self.rtl.top}; the limit is {self.rtl.read_seconds} s."
        timer = threading.Timer(_QUIET_SECONDS, logging.getLogger(__name__).warning, [message])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def __str__(self) -> str:
        return f"read {self.rtl.name}"


class _Reading:
    def __init__(self, rtl: Rtl, tools: Toolchain, folder: Path) -> None:
        self._rtl, self._tools, self._folder = rtl, tools, folder
        self._places = Places(rtl.source, folder)
        self._wrapping = (
            f"read_rtlil inner.il; read_verilog wrapper.v; hierarchy -check -top {rtl.module}; "
            "proc; flatten"
        )

    def run(self, parameters: Params) -> Facts:
        rtl, folder = self._rtl, self._folder
        if isinstance(rtl.source, PythonCode):
            self._read_amaranth(rtl.source, parameters)
        else:
            VerilogReader(rtl, rtl.source, parameters, self._tools, folder).read(_AFTER_READING)
        inner = BitNetlist(folder / "inner.json")
        self._refuse_black_boxes(inner)
        wrapper = Wrapper(rtl, inner, self._places)
        (folder / "wrapper.v").write_text(wrapper.verilog(), encoding="utf-8")
        has_tristates = any(cell["type"] == "$tribuf" for cell in inner.cells.values())
        lowering = [_TRISTATES_TO_LOGIC] if has_tristates else []
        latch = self._check(wrapper, lowering)

        write_files(folder, read_files(Path(__file__).parent, _TABLES))
        self._yosys(
            self._wrapping,
            *lowering,
            f"opt_clean; techmap -map {_TABLES}",
            "bwmuxmap",  # Yosys cannot write this cell as Verilog
            "opt_clean",
            f"attrmap {_FORGET_PATHS}; attrmap -modattr {_FORGET_PATHS}",
            "write_rtlil headed.il",
        )
        # The first line names the folder in which Yosys was built.
        (folder / "core.il").write_bytes((folder / "headed.il").read_bytes().partition(b"\n")[2])
        return {"latch": latch} if latch else {}

    def _read_amaranth(self, source: PythonCode, parameters: Params) -> None:
        build = source.load()
        arguments = {name: as_argument(value) for name, value in parameters.items()}
        with elaborating, source.explained():
            text = rtlil.convert(build(**arguments), name="user")
        (self._folder / "user.il").write_text(text, encoding="utf-8")
        self._yosys("read_rtlil user.il; hierarchy -top user", _AFTER_READING)

    def _refuse_black_boxes(self, inner: BitNetlist) -> None:
        for cell in inner.cells.values():
            if not cell["type"].startswith("$"):
                module = cell["type"].partition("$")[0]
                raise StageError(
                    f"{self._places.of(cell) or self._rtl.place}: the module {module} is missing, "
                    f"or is a black box. {MISSING_MODULE}"
                )

    def _check(self, wrapper: Wrapper, lowering: Sequence[str]) -> str | None:
        """Refuses the first fault, and returns the message about a latch.

        The design is first looked at as it was written, which is quick but sees too much: a
        constant may mask an undriven wire, and an adder may feed its own upper bits. What is found
        there counts only if it is still there as gates, with the constants worked in.
        """

        def faults_after(*commands: str) -> Faults:
            json = f"json -o wrapped.json {self._rtl.module}"
            self._yosys(self._wrapping, _FLATTEN_ALL, *commands, json)
            netlist = BitNetlist(self._folder / "wrapped.json")
            return Faults(netlist, self._places, wrapper.top_line, self._rtl.place)

        def first_fault(faults: Faults) -> str | None:
            return (
                faults.empty_memory()
                or faults.second_clock(wrapper.other_clocks())
                or faults.loop()
                or faults.loop_through_ours(self._rtl.ports)
            )

        written = faults_after()
        if conflict := written.several_drivers():
            raise StageError(conflict)
        if not (written.floating or first_fault(written) or written.latch()):
            return None

        fillers = "".join(f"{self._rtl.module}/{name}\n" for name in written.fillers)
        (self._folder / "fillers.txt").write_text(fillers, encoding="utf-8")
        kept = "".join(f" t:{kind} %d" for kind in (*LOOK_UPS, "$*dff*", "$*dlatch*"))
        gates = faults_after(
            "select -read fillers.txt; delete; select -clear",
            *lowering,
            "opt_clean; opt_expr -keepdc; opt_clean",
            f"techmap t:*{kept}",
            "opt_expr -keepdc; opt_clean",
        )
        if fault := gates.undriven(written.floating_names) or first_fault(gates):
            raise StageError(fault)
        return gates.latch()

    def _yosys(self, *commands: str) -> None:
        run_yosys_on(self._rtl, self._tools, self._folder, "; ".join(commands))
