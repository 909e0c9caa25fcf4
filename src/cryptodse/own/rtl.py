"""A user's RTL: read it, check its ports, and wrap it in a module with the ports that we expect."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from amaranth import ClockSignal, Instance, Module, Signal, Value
from amaranth.back import rtlil  # pyright: ignore[reportAttributeAccessIssue]

from cryptodse.errors import StageError, suggest
from cryptodse.interfaces.params import Params
from cryptodse.own.python_code import PythonCode
from cryptodse.own.source_tree import SourceTree
from cryptodse.resources import read_files
from cryptodse.stages.amaranth import elaborating
from cryptodse.stages.stage import Artifact, Facts, Stage, write_files
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain

_TABLES = "constant_tables.v"
_SLANG_OPTIONS = (
    "--single-unit --allow-use-before-declare --ignore-assertions --ignore-timing "
    "--timescale 1ns/1ns -D SYNTHESIS"
)


@dataclass(frozen=True)
class Role:
    """A port as we need it. A `narrowable` input may have fewer bits in the user's core."""

    name: str
    direction: Literal["input", "output"]
    width: int = 1
    required: bool = True
    narrowable: bool = False


@dataclass(frozen=True)
class Port:
    """The user's port for a role. `place` is where the config says so."""

    role: Role
    name: str
    inverted: bool = False
    place: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class Rtl:
    name: str
    source: SourceTree | PythonCode
    top: str
    defines: tuple[tuple[str, str], ...]
    ports: tuple[Port, ...]
    ties: tuple[tuple[str, int], ...]
    place: str = field(default="", repr=False, compare=False)

    @property
    def module(self) -> str:
        return f"cdse_own_{self.name.replace('-', '_')}"

    def has(self, role: str) -> bool:
        return any(port.role.name == role for port in self.ports)

    def instantiate(self, m: Module, **connections: Value) -> Signal:
        """Connect those roles that it has. Returns a signal that is low while it is in reset.

        Its reset comes from a register, since a coupling's own resets reach only registers.
        """
        alive = Signal(name="alive")
        m.d.sync += alive.eq(1)
        connections |= {"clock": ClockSignal(), "reset": ~alive}
        pins = [(p.role.direction[0], p.role.name, connections[p.role.name]) for p in self.ports]
        m.submodules.own = Instance(self.module, *pins)  # pyright: ignore[reportArgumentType]
        return alive


@dataclass(frozen=True)
class ReadRtl(Stage):
    kind = "own-rtl"
    outputs = ("core.il",)

    rtl: Rtl
    parameters: Params

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        rtl = self.rtl
        reading = [*self._reading(folder), "proc; flatten; rename -top inner; write_rtlil inner.il"]
        self._yosys(tools, folder, *reading, "json -o inner.json inner")
        inner = json.loads((folder / "inner.json").read_bytes())["modules"]["inner"]
        (folder / "wrapper.v").write_text(self._wrapper(inner))
        write_files(folder, read_files(Path(__file__).parent, _TABLES))
        self._yosys(
            tools,
            folder,
            f"read_rtlil inner.il; read_verilog wrapper.v; hierarchy -check -top {rtl.module}",
            f"proc; flatten; opt_clean; techmap -map {_TABLES}; opt_clean; write_rtlil core.il",
        )
        return {}

    def _reading(self, folder: Path) -> list[str]:
        source = self.rtl.source
        if isinstance(source, PythonCode):
            build = source.load()
            with elaborating, source.explained():
                (folder / "user.il").write_text(
                    rtlil.convert(build(**self.parameters), name="user")
                )
            return ["read_rtlil user.il; hierarchy -top user"]
        defines = "".join(f"`define {name} {value}\n" for name, value in self.rtl.defines)
        values = {n: int(v) if isinstance(v, bool) else v for n, v in self.parameters.items()}
        # `-G` ignores a name that is no parameter, which an instance does not.
        named = ", ".join(f".{name}({value})" for name, value in values.items())
        probe = f"module cdse_probe; {self.rtl.top} #({named}) probed(); endmodule\n"
        write_files(folder, source.contents | {"defines.sv": defines, "probe.sv": probe})
        read = f"read_slang {_SLANG_OPTIONS} defines.sv {' '.join(source.stored_sources)}"
        overrides = "".join(f" -G {name}={value}" for name, value in values.items())
        return [
            f"{read} --top {self.rtl.top}{overrides}",
            *[f"{read} probe.sv --top cdse_probe --ast-compilation-only"] * bool(values),
        ]

    def _yosys(self, tools: Toolchain, folder: Path, *commands: str) -> None:
        try:
            run_tool("Yosys", [tools.yosys.path, "-Q", "-p", "; ".join(commands)], folder)
        except StageError as error:
            log = (folder / LOG_NAME).read_text(errors="replace")
            located = re.search(
                r"^own\d+_\S+:\d+(:\d+)?: error: .*", log, re.MULTILINE | re.IGNORECASE
            )
            # Yosys's own remark may come first, but says less than slang's.
            causes = (r"^(?:probe\S+ )?error: (.*?)(?: \[-W.*)?$", r"ERROR: (.*)")
            other = next(filter(None, (re.search(c, log, re.MULTILINE) for c in causes)), None)
            message = located[0] if located else f"{self.rtl.place}: {other[1] if other else error}"
            raise StageError(self._named(message)) from None

    def _named(self, message: str) -> str:
        source = self.rtl.source
        return source.as_the_user_knows(message) if isinstance(source, SourceTree) else message

    def _wrapper(self, inner: Mapping[str, Any]) -> str:
        rtl, theirs = self.rtl, inner["ports"]
        declarations, pins = [], dict[str, str]()
        for port in rtl.ports:
            name, role, flip = self._find(port, inner), port.role, "~" * port.inverted
            declarations.append(f"{role.direction} [{role.width - 1}:0] \\{role.name} ;")
            if role.direction == "input":
                pins[name] = f"{flip}\\{role.name} [{len(theirs[name]['bits']) - 1}:0]"
            else:
                pins[name] = f"from_{role.name}"
                declarations.append(f"wire [{role.width - 1}:0] {pins[name]};")
                declarations.append(f"assign \\{role.name} = {flip}{pins[name]};")
        for name, value in rtl.ties:
            if theirs.get(name, {}).get("direction") != "input":
                raise StageError(f"{rtl.place}: tie: {rtl.top} has no input {name}")
            pins[name] = f"{len(theirs[name]['bits'])}'d{value}"
        for name, port in theirs.items():
            if name not in pins and port["direction"] != "output":
                raise StageError(
                    f"{self._where(inner, name)}: nothing drives the input {name}: "
                    f"name it under `ports` or `tie` at {rtl.place}"
                )
        names = ", ".join(f"\\{port.role.name} " for port in rtl.ports)
        instance = f"inner user({', '.join(f'.{_escaped(n)}({v})' for n, v in pins.items())});"
        return "\n".join([f"module {rtl.module}({names});", *declarations, instance, "endmodule\n"])

    def _find(self, port: Port, inner: Mapping[str, Any]) -> str:
        """Amaranth joins the names of a stream and its signal with two underscores."""
        theirs, role = inner["ports"], port.role
        name = next((n for n in (port.name, port.name.replace("_", "__")) if n in theirs), None)
        if name is None:
            raise StageError(
                f"{port.place}: {self.rtl.top} ({self._where(inner)}) has no port {port.name} "
                f"to be its {role.name}. {suggest(port.name, theirs)}"
            )
        width, direction = len(theirs[name]["bits"]), theirs[name]["direction"]
        fits = width == role.width or (role.narrowable and width < role.width)
        if direction != role.direction or not fits:
            raise StageError(
                f"{self._where(inner, name)}: {name} is an {direction} of {width} bits, but as "
                f"{role.name} ({port.place}) it must be an {role.direction} of {role.width}"
            )
        return name

    def _where(self, inner: Mapping[str, Any], port: str | None = None) -> str:
        """The line that declares the port, or else the module."""
        source = self.rtl.source
        owner = inner["netnames"].get(port, {}) if isinstance(source, PythonCode) else inner
        found = re.match(r"(.+?):(\d+)", owner.get("attributes", {}).get("src", ""))
        if isinstance(source, PythonCode):
            return found[0] if found and found[1] in source.files else str(source)
        if not found:
            return self._named(source.stored_sources[0])
        # slang gives ports no place, so the name is looked for from the module's line on.
        first, lines = int(found[2]), source.contents.get(found[1], "").split("\n")
        naming = (
            number
            for number, line in enumerate(lines[first - 1 :], first)
            if port in re.findall(r"\w+", line.partition("//")[0])
        )
        return self._named(f"{found[1]}:{next(naming, first)}")

    def __str__(self) -> str:
        return f"read {self.rtl.name}"


def _escaped(name: str) -> str:
    return f"\\{name} "
