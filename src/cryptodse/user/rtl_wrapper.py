"""Check a user's ports, and wrap their module in one that has the ports we expect."""

from cryptodse.errors import StageError, suggest
from cryptodse.user.bit_netlist import BitNetlist, is_clocked
from cryptodse.user.rtl import Port, Rtl, Tie
from cryptodse.user.rtl_places import Places
from cryptodse.user.verilog_values import fits

INNER, INSTANCE = "inner", "user"  # the user's module, and its instance in the wrapper
ONE_CLOCK = (
    "A core gets one clock, the role `clock`. If all of it can run on that, "
    "write a wrapper that connects it to each clock port."
)


class Wrapper:
    """A module that gives a user's ports the names of their roles. `inner` is the user's module."""

    def __init__(self, rtl: Rtl, inner: BitNetlist, places: Places) -> None:
        self._rtl, self._inner, self._places = rtl, inner, places
        self.top_line = places.of(inner.module)

    def verilog(self) -> str:
        rtl = self._rtl
        self._refuse_inouts()
        declarations, pins = [], dict[str, str]()
        for port in rtl.ports:
            role, flip = port.role, "~" if port.inverted else ""
            declarations.append(f"{role.direction} [{role.width - 1}:0] \\{role.name} ;")
            if port.may_be_absent and port.name not in self._inner.ports:
                declarations += [f"assign \\{role.name} = 0;"] if role.direction == "output" else []
                continue
            name = self._find(port)
            if role.direction == "input":
                pins[name] = flip + self._fitted(port, self._width(name))
            else:
                pins[name] = f"from_{role.name}"
                declarations.append(
                    f"wire [{min(role.width, self._width(name)) - 1}:0] {pins[name]};"
                )
                declarations.append(f"assign \\{role.name} = {flip}{pins[name]};")
        pins |= {tie.name: self._constant(tie) for tie in rtl.ties}
        for name, port in self._inner.ports.items():
            if name not in pins and port["direction"] == "input":
                raise self._unconnected(name)
        names = ", ".join(f"\\{port.role.name} " for port in rtl.ports)
        connections = ", ".join(f".\\{name} ({value})" for name, value in pins.items())
        instance = f"{INNER} {INSTANCE}({connections});"
        return "\n".join([f"module {rtl.module}({names});", *declarations, instance, "endmodule\n"])

    def other_clocks(self) -> list[str]:
        """The inputs that clock something, but neither are `clock` nor gate it."""
        inner = self._inner
        ours = {self._find(port) for port in self._rtl.ports if port.role.name == "clock"}
        pins = {cell["connections"]["CLK"][0] for cell in inner.cells.values() if is_clocked(cell)}
        sources = (inner.clock_inputs([pin]) for pin in pins)
        return sorted({name for names in sources if ours.isdisjoint(names) for name in names})

    def _refuse_inouts(self) -> None:
        for name, port in self._inner.ports.items():
            if port["direction"] == "inout":
                raise StageError(
                    f"{self._where(name)}: {name} is an inout port, and nothing here can share a "
                    "wire. Write a wrapper that splits it into an input and an output."
                )

    def _unconnected(self, name: str) -> StageError:
        if self._rtl.has("clock") and name in self.other_clocks():
            return StageError(f"{self._where(name)}: {name} is a second clock. {ONE_CLOCK}")
        return StageError(
            f"{self._where(name)}: nothing drives the input {name}: "
            f"name it under `ports` or `tie` at {self._rtl.place}"
        )

    def _find(self, port: Port) -> str:
        """Amaranth joins the names of a stream and its signal with two underscores."""
        theirs, role = self._inner.ports, port.role
        name = next((n for n in (port.name, port.name.replace("_", "__")) if n in theirs), None)
        if name is None:
            raise StageError(
                f"{port.place}: {self._rtl.top} ({self._where()}) has no port {port.name} "
                f"to be its {role.name}. {suggest(port.name, theirs)}"
            )
        width, direction = self._width(name), theirs[name]["direction"]
        too_narrow = width < role.width and not role.narrowable
        too_wide = width > role.width and not role.widenable
        if direction != role.direction or too_narrow or too_wide:
            leeway = " at most" if role.narrowable else " at least" if role.widenable else ""
            raise StageError(
                f"{self._where(name)}: {name} is an {direction} of {width} bits, but as "
                f"{role.name} ({port.place}) it must be an {role.direction} of {role.width}{leeway}"
            )
        return name

    @staticmethod
    def _fitted(port: Port, width: int) -> str:
        """The role's signal, cut or padded to the user's width."""
        role, ours = port.role, f"\\{port.role.name} "
        if width > role.width:
            zeros = f"{width - role.width}'d0"
            return f"{{{ours}, {zeros}}}" if role.aligned == "high" else f"{{{zeros}, {ours}}}"
        lowest = role.width - width if role.aligned == "high" else 0
        return f"{ours}[{lowest + width - 1}:{lowest}]"

    def _constant(self, tie: Tie) -> str:
        inputs = [name for name, port in self._inner.ports.items() if port["direction"] == "input"]
        if tie.name not in inputs:
            raise StageError(
                f"{tie.place}: tie: {self._rtl.top} has no input {tie.name}. "
                f"{suggest(tie.name, inputs)}"
            )
        width = self._width(tie.name)
        if not fits(tie.value, width):
            value = tie.value if abs(tie.value) < 1 << 32 else hex(tie.value)
            raise StageError(
                f"{tie.place}: tie: {value} does not fit {tie.name}, "
                f"an input of {width} bits ({self._where(tie.name)})"
            )
        return f"{width}'h{tie.value % (1 << width):x}"

    def _width(self, name: str) -> int:
        return len(self._inner.ports[name]["bits"])

    def _where(self, port: str | None = None) -> str:
        """The line that declares the port, or else the module."""
        declared = port and self._places.declaration(port, self._inner.nets[port], self.top_line)
        return str(declared or self.top_line or self._rtl.top)
