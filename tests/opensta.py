"""Debian's OpenSTA and OSU 0.18 um library, which `nox` installs, as a reference."""

import subprocess
from pathlib import Path

from cryptodse.files import UserFile
from cryptodse.synth.technology import Technology
from cryptodse.synth.wiring import CLOCK, load_wiring

OSU018 = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")


def osu018(**more):
    return Technology("asic", UserFile.at(OSU018), **more)


def _between_flip_flops(wiring):
    lines, connections = [], [f".{CLOCK}(clk)"] * (CLOCK in wiring.inputs)
    for ports, pin in ((wiring.inputs, "Q"), (wiring.outputs, "D")):
        for port, nets in ports.items():
            if port != CLOCK:
                wires = [f"{port}_{place}" for place in range(len(nets))]
                lines += [f"wire {w}; DFFPOSX1 at_{w} (.CLK(clk), .{pin}({w}));" for w in wires]
                connections.append(f".{port}({{{', '.join(reversed(wires))}}})")
    inner = f"cdse_subsystem inner ({', '.join(connections)});"
    return "\n".join(["module top(clk); input clk;", *lines, inner, "endmodule\n"])


def run_opensta(tools, synthesis, commands, folder, period_ns):
    """What the commands print, for the netlist with a flip-flop on each port."""
    (folder / "top.v").write_text(_between_flip_flops(load_wiring(synthesis)))
    # OpenSTA reads no concatenations.
    flatten = (
        f"read_liberty -lib {OSU018}; read_verilog top.v {synthesis.folder / 'netlist.v'}; "
        "hierarchy -top top; flatten; setattr -set keep 1 t:DFF*; splitnets; opt_clean -purge; "
        "rename -hide w:* c:*; write_verilog -noattr flat.v"
    )
    subprocess.run([tools.yosys.path, "-q", "-p", flatten], cwd=folder, check=True)
    script = [
        f"read_liberty {OSU018}",
        "read_verilog flat.v",
        "link_design top",
        f"create_clock -period {period_ns} clk",
        *commands,
    ]
    (folder / "run.tcl").write_text("\n".join(script) + "\n")
    command = ["sta", "-no_splash", "-exit", "run.tcl"]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
