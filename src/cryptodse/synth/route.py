"""Place and route for ECP5, with every port registered so that its paths are timed."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cryptodse.cpus.choice import host_of
from cryptodse.cpus.packaged import CPU_FILE
from cryptodse.errors import StageError
from cryptodse.interfaces.design import Design
from cryptodse.soc.chip import CHIP, chip_parameters, chip_source, cpu_sources, joined_cpus
from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage, write_files
from cryptodse.synth.script import run_yosys
from cryptodse.synth.targets import ROUTED_TARGET, TARGETS
from cryptodse.toolchain.nextpnr import nextpnr_command, nextpnr_version
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain

# The goal is fixed and out of reach, so that one routing serves every assumed clock.
NEXTPNR_FLAGS = ("--out-of-context", "--speed", "6", "--freq", "500", "--timing-allow-fail")
_ROUTE_SECONDS = 4 * 3600


@dataclass(frozen=True)
class SynthesiseRegistered(Stage):
    """Writes `netlist.json`: the subsystem, alone or with the CPU, between registers."""

    kind = "synthesis"
    outputs = ("netlist.json",)
    typical_seconds = 30
    runs_only_its_imports = True

    design: Design = field(metadata=UNKEYED)
    with_cpu: bool

    def needs(self) -> Sequence[Stage]:
        subsystem = GenerateSubsystem(self.design)
        return (subsystem, *cpu_sources(self.design)) if self.with_cpu else (subsystem,)

    def derived(self) -> object:
        return [self._reading(), chip_source(self.design)]

    def _reading(self) -> list[str]:
        if not self.with_cpu:
            return ["read_verilog design.v"]
        flags = [f"-G {name}={value}" for name, value in chip_parameters(self.design).items()]
        flags += host_of(self.design).cpu.slang_flags
        chip = f"read_slang --top {CHIP} {' '.join(flags)} {CPU_FILE} {CHIP}.sv"
        return ["read_verilog design.v", chip, *host_of(self.design).cpu.after_reading]

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        subsystem, *cpus = inputs
        shutil.copy(subsystem.folder / "design.v", folder)
        write_files(folder, {CPU_FILE: joined_cpus(cpus), f"{CHIP}.sv": chip_source(self.design)})
        inner = CHIP if self.with_cpu else GenerateSubsystem.top
        listing = ["blackbox *", "write_json ports.json"]
        run_yosys(tools, folder, [*self._reading(), *listing])
        ports = json.loads((folder / "ports.json").read_bytes())["modules"][inner]["ports"]
        (folder / "registered.v").write_text(between_registers(inner, ports))
        script = [
            *self._reading(),
            "read_verilog registered.v",
            "hierarchy -top registered",
            f"{TARGETS[ROUTED_TARGET].command}",
            "setattr -mod -unset keep_hierarchy",
            "flatten",
            "check -assert",
            "write_json netlist.json",
        ]
        run_yosys(tools, folder, script)
        return {}

    def __str__(self) -> str:
        return f"synthesise {self.design} for routing"


def between_registers(module: str, ports: Mapping[str, Any]) -> str:
    names, body, connections = ["clk"], ["input clk;"], [".clk(clk)"]
    for name, port in ports.items():
        if name == "clk":
            continue
        bits = f"[{len(port['bits']) - 1}:0]"
        if port["direction"] == "input":
            body.append(f"input {bits} {name}; reg {bits} {name}_in;")
            body.append(f"always @(posedge clk) {name}_in <= {name};")
        else:
            body.append(f"output reg {bits} {name}; wire {bits} {name}_in;")
            body.append(f"always @(posedge clk) {name} <= {name}_in;")
        names.append(name)
        connections.append(f".{name}({name}_in)")
    instance = f"{module} inner({', '.join(connections)});"
    return "\n".join([f"module registered({', '.join(names)});", *body, instance, "endmodule\n"])


@dataclass(frozen=True)
class Route(Stage):
    """Places and routes a netlist.

    Its facts are `fmax_mhz` and whether that is `with_cpu`, or else `overflow`: what the device has
    too little of.
    """

    kind = "routing"
    typical_seconds = 200
    runs_only_its_imports = True

    netlist: SynthesiseRegistered = field(metadata=UNKEYED)
    device: str
    seed: int
    version: str = field(default_factory=nextpnr_version)

    def needs(self) -> Sequence[Stage]:
        return (self.netlist,)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        if nextpnr_version() != self.version:
            raise StageError(f"this worker has nextpnr {nextpnr_version()}, not {self.version}")
        shutil.copy(inputs[0].folder / "netlist.json", folder)
        options = [f"--{self.device}", "--seed", str(self.seed), *NEXTPNR_FLAGS]
        files = ["--json", "netlist.json", "--report", "report.json"]
        try:
            command = [*nextpnr_command(folder), *options, *files]
            run_tool("nextpnr", command, folder, seconds=_ROUTE_SECONDS)
        except StageError:
            if overflow := _overflow((folder / LOG_NAME).read_text(errors="replace")):
                return {"overflow": overflow}
            raise
        clocks = json.loads((folder / "report.json").read_bytes())["fmax"]
        if len(clocks) != 1:
            raise StageError(f"nextpnr timed {len(clocks)} clocks, but the design has one")
        (clock,) = clocks.values()
        return {"fmax_mhz": round(clock["achieved"], 2), "with_cpu": self.netlist.with_cpu}

    def __str__(self) -> str:
        return f"route {self.netlist.design}{' with the CPU' if self.netlist.with_cpu else ''}"


def _overflow(log: str) -> str:
    usage = re.findall(r"^Info:\s+(\w+):\s+(\d+)/\s*(\d+)\s+\d+%", log, re.MULTILINE)
    over = (f"{used} {kind} of {had}" for kind, used, had in usage if int(used) > int(had))
    return ", ".join(over)
