"""A bundle's IP-XACT and its timing constraints, against its Verilog."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from peakrdl_ipxact import IPXACTImporter
from systemrdl import RDLCompiler, RegNode

from tb.bundles.icarus import run_icarus

IPXACT = {"": "http://www.accellera.org/XMLSchema/IPXACT/1685-2014"}
# SDC is Tcl. These stand in for a timing tool's commands, and print what they are given.
SDC_COMMANDS = """
proc get_ports {patterns} { return $patterns }
proc create_clock {_ name _ period port} { puts "clock $period $port" }
proc set_input_delay {_ clock delay ports} { foreach port $ports { puts "in $delay $port" } }
proc set_output_delay {_ clock delay ports} { foreach port $ports { puts "out $delay $port" } }
source ip/cdse_ip.sdc
"""


@pytest.mark.parametrize("design", ["dma --bus=axi", "tight"])
def test_every_port_is_described_and_constrained(generate, tool, cache, design):
    bundle = generate(f"sha-256 --coupling={design} --set=system.clock_mhz=200")
    yosys = cache.tools.yosys.path
    tool(yosys, "-q", "-p", "read_verilog -lib ip/rtl/cdse_ip.v; write_json top.json")
    declared = json.loads(Path("top.json").read_text())["modules"]["cdse_ip"]["ports"]
    ports = {(n, p["direction"].removesuffix("put"), len(p["bits"])) for n, p in declared.items()}

    described = {
        (
            port.findtext("name", None, IPXACT),
            port.findtext("wire/direction", None, IPXACT),
            int(port.findtext(".//left", "0", IPXACT)) + 1,
        )
        for port in ElementTree.parse(next(bundle.glob("*.xml"))).iterfind(".//port", IPXACT)
    }
    assert described == ports

    Path("read.tcl").write_text(SDC_COMMANDS)
    clock, *delays = tool(yosys.with_name("tclsh"), "read.tcl").splitlines()
    assert clock == "clock 5.0000 clk"
    assert set(delays) == {
        f"{direction} 1.5 {name}{'[*]' if bits > 1 else ''}"
        for name, direction, bits in ports
        if name != "clk"
    }


def test_peakrdl_reads_the_registers_back(generate):
    compiler = RDLCompiler()
    IPXACTImporter(compiler).import_file(str(generate("sha-256 --coupling=dma") / "sha2_dma.xml"))
    nodes = compiler.elaborate().descendants()
    offsets = {n.inst_name: n.absolute_address for n in nodes if isinstance(n, RegNode)}
    assert offsets == {"SOURCE": 0, "DESTINATION": 4, "OUT_BYTES": 8, "COMMAND": 12, "STATUS": 16}


@pytest.mark.parametrize(
    ("coupling", "accesses"),
    [
        ("mmio", ["read-write", "write-only", "write-only", "read-write"]),
        ("dma", ["write-only", "write-only", "write-only", "write-only", "read-write"]),
        ("mailbox", ["write-only", "read-only", "read-only"]),
    ],
)
def test_the_registers_behave_as_described(generate, tmp_path, coupling, accesses):
    bundle = generate(f"sha-256 --coupling={coupling}")
    component = ElementTree.parse(next(bundle.glob("*.xml")))
    assert [each.text for each in component.iterfind(".//register/access", IPXACT)] == accesses
    verilog = "".join(each.read_text() for each in bundle.glob("rtl/*.v"))
    variables = {"BUNDLE": str(bundle), "BUS": "obi"}
    run_icarus(verilog, "cdse_ip", "tb.bundles.access_bench", tmp_path, variables)
