"""Put an instruction cache inside the wrapper of a CPU that has none.

It is then synthesised and timed as part of the CPU.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.cpus.packaged import CPU_FILE, SHARED_RTL
from cryptodse.cpus.wrapper import FETCH, RETIRE_PORT, widths_of
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain

WRAPPER = "cdse_cpu_with_icache"
_CACHE = SHARED_RTL / "cdse_icache.sv"


@dataclass(frozen=True)
class AddInstructionCache(Stage):
    """Writes the `cpu.sv` of `plain`, with a second wrapper around its `inner` one."""

    kind = "cpu"
    outputs = (CPU_FILE,)
    typical_seconds = 0.1
    runs_only_its_imports = True

    plain: Stage
    inner: str
    parameters: tuple[str, ...]
    ports: str
    has_fault: bool

    def needs(self) -> Sequence[Stage]:
        return (self.plain,)

    def derived(self) -> object:
        return _CACHE.read_bytes()

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        texts = [path.read_text(encoding="utf-8") for path in (inputs[0].folder / CPU_FILE, _CACHE)]
        (folder / CPU_FILE).write_text("\n".join([*texts, self._wrapper()]), encoding="utf-8")
        return {}

    def _wrapper(self) -> str:
        declared = ", ".join(f"parameter int {each} = 0" for each in self.parameters)
        passed = ", ".join(f".{each}({each})" for each in self.parameters)
        fetch = ", ".join(f".instr_{each}(cpu_{each})" for each in FETCH.members)
        lines = [
            f"module {WRAPPER} #({declared}, parameter int ICACHE_BYTES = 1024) (",
            self.ports,
            ");",
            *(f"  wire [{bits - 1}:0] cpu_{name};" for name, bits in widths_of(FETCH).items()),
            f"  {self.inner} #({passed}) cpu (.*, {fetch});",
            "  cdse_icache #(.BYTES(ICACHE_BYTES)) icache (.*);",
            "`ifdef CDSE_SIMULATION",
            *(f"  wire [{n - 1}:0] retire_{k} = cpu.retire_{k};" for k, n in RETIRE_PORT.items()),
            "  wire asleep = cpu.asleep;",
            *(["  wire [1:0] fault = cpu.fault;"] if self.has_fault else []),
            "`endif",
            "endmodule\n",
        ]
        return "\n".join(lines)

    def __str__(self) -> str:
        return "give the CPU an instruction cache"
