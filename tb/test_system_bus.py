"""`system.bus`: an engine behind its bundle's bridges, with firmware on the real CPU."""

import random
import re
from pathlib import Path

import pytest

from cryptodse.interfaces.calls import Status
from cryptodse.kinds.hashing.exercises import Script
from cryptodse.primitives.sha2.algorithms import HASHES
from cryptodse.soc.verilog import GenerateSubsystem
from cryptodse.synth.technology import Technology
from cryptodse.synth.yosys import SynthesiseSubsystem
from tb.designs import point
from tb.runs import ROUGH, errors, full
from tb.test_movers import cycles
from tests.test_own_cores import passes

SHA_256 = [*HASHES.values()][1]
UNMAPPED = 0x2000_0000


@pytest.mark.parametrize(
    ("algorithm", "design"),
    [
        ("aes-128-gcm", "dma system.bus=axi"),
        full("sha-256", "dma system.bus=apb"),
        full("sha-256", "mmio system.bus=ahb"),
        full("sha-256", "mmio system.bus=apb"),
        full("aes-128-ctr", "mmio system.bus=axi"),
        full("aes-128-ctr", "dma system.bus=ahb system.bus_bits=128 dma.completion=interrupt"),
        full("shake128", "dma system.bus=axi system.bus_bits=64"),
        full("aes-128-cbc", "rocc system.bus=axi rocc.command=block"),
        full("sha-256", "rocc system.bus=ahb"),
        full("hmac-sha-256", "mailbox system.bus=axi"),
        full("hmac-sha-256", "mailbox system.bus=apb"),
        full("sha-256", "dma system.bus=axi engines.keccak.coupling=dma"),
    ],
)
def test_the_api_under_stalls_and_interrupts(run, algorithm, design):
    chosen = point(algorithm, *design.split())
    (engine,) = chosen.busy_engines
    exercises = chosen.algorithm.exercises(random.Random(design), engine.params)
    assert errors(run(chosen, exercises, ROUGH)) == []


@pytest.mark.parametrize("bus", ["axi", "apb"])
def test_a_bus_error_reaches_the_driver_and_the_next_call_works(run, bus):
    script = Script(random.Random(0))
    script.call(
        "hash", SHA_256.symbol, UNMAPPED, 99, script.message(32), 32, returns=Status.ERROR_ENGINE
    )
    script.call(
        "hash", SHA_256.symbol, script.message(9), 9, UNMAPPED + 1, 32, returns=Status.ERROR_ENGINE
    )
    context = script.init(SHA_256)
    script.update(context, 100)
    script.final(context)
    chosen = point("sha-256", "dma", f"system.bus={bus}")
    assert errors(run(chosen, [script.exercise("")], ROUGH)) == []


@pytest.mark.parametrize("algorithm", ["sha-256", "aes-128-gcm"])
def test_axi_costs_dma_under_15_percent_at_16_kib(run, algorithm):
    obi, axi = (cycles(run, algorithm, f"dma system.bus={bus}", 16 << 10) for bus in ("obi", "axi"))
    assert obi < axi <= 1.15 * obi


def test_gcm_over_axi_takes_the_cycles_that_the_docs_give(run):
    assert cycles(run, "aes-128-gcm", "dma system.bus=axi", 16 << 10) == 11_590


@pytest.mark.full
@pytest.mark.parametrize(("bus", "each"), [("axi", 2), ("ahb", 2), ("apb", 3)])
def test_the_cycles_of_a_register_access(run, bus, each):
    """Keccak's 42 pushes for a block come back to back, and nothing else differs."""

    def block(bus):
        sizes = (168 * n for n in (4, 5))
        few, more = (cycles(run, "shake128", f"mmio system.bus={bus}", size) for size in sizes)
        return more - few

    assert each * 42 <= block(bus) < block("obi") + each * 42


def bridge_registers(verilog):
    """The state of each module below `bridges`. Its wires depend on what surrounds it."""
    modules = re.findall(r"^module \S*\.bridges(\S*) (.*?)^endmodule", verilog, re.M | re.S)
    return {
        name: sorted(re.findall(r"^  reg (.*)", re.sub(r"\$\d+", "", body), re.M))
        for name, body in modules
    }


@pytest.mark.parametrize("bus", ["axi", "apb", "ahb"])
def test_the_bundle_has_the_bridges_that_were_measured(cli, cache, bus):
    passes(cli("generate", "sha-256", "--coupling=dma", f"--set=system.bus={bus}", "--out=ip"))
    measured = cache.get(GenerateSubsystem(point("sha-256", "dma", f"system.bus={bus}").design))
    exported = bridge_registers(Path("ip/rtl/cdse_ip.v").read_text())
    assert exported[".subordinate"] and exported[".manager"]
    assert exported == bridge_registers(measured.files[0].read_text())
    assert f"| `system.bus` | `{bus}` |" in Path("ip/README.md").read_text()


def test_the_bridge_is_in_the_area_and_the_chips_end_of_the_bus_is_not(cache):
    def synthesised(bus):
        design = point("mix", "mmio", f"system.bus={bus}").design
        return cache.get(SynthesiseSubsystem(Technology("xcup"), design))

    obi, apb = synthesised("obi"), synthesised("apb")
    flip_flops = len(re.findall(r"^\s*FD[RS]E\b", apb.files[0].read_text(), re.M))
    requester = 1 + 8 + 1 + 4 + 32  # penable, and the address, direction, strobes and data
    assert flip_flops - apb.facts["ffs"] == requester
    assert apb.facts["ffs"] - obi.facts["ffs"] >= 32  # the bridge's copy of the data


@pytest.mark.full
@pytest.mark.parametrize("bus", ["axi", "ahb"])
def test_a_users_registers_and_their_netlist_behind_a_bridge(cli, bus):
    passes(cli("init", "own-register-core"))
    design = "sha-256", "--config=own-register-core.yaml", f"--set=system.bus={bus}"
    passes(cli("verify", *design, "--coupling=mmio", "--only=system"))
    passes(cli("verify", *design, "--coupling=mmio", "--only=system", "--netlist"))


def test_a_unit_check_says_that_it_leaves_the_bridges_out(cli):
    design = "sha-256", "--coupling=mmio", "--set=system.bus=apb"
    finished = cli("verify", *design, "--only=back-to-back")
    assert (finished.status, "without the bus's bridges" in finished.out) == (0, True)


@pytest.mark.parametrize(
    ("coupling", "cause"), [("rocc", "APB is for registers"), ("tight", "It is for keccak mmio")]
)
def test_a_bus_that_the_design_cannot_use_is_refused(cli, coupling, cause):
    Path("empty").touch()
    design = "sha-256", f"--coupling={coupling}", "--set=system.bus=apb"
    finished = cli("run", *design, "--input=empty")
    assert (finished.status, cause in finished.err) == (2, True)
