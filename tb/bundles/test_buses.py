"""A bundle's bus ports, under the cocotbext models."""

from pathlib import Path

import pytest

from cryptodse.sim.cocotb_run import run_cocotb
from cryptodse.sim.model import BuildRuntime, build_model
from cryptodse.stages.stage import Artifact
from tb.runs import full

AXI_PARAMETERS = ["-GAWPROT=1", "-GARPROT=3", "-GAWCACHE=2", "-GARCACHE=15"]


@pytest.fixture
def simulate(generate, cache, tmp_path):
    def simulate(design, bus, bench, flags=()):
        bundle = generate(f"{design} --bus={bus}")
        build_model(
            cache.tools,
            tmp_path,
            cache.get(BuildRuntime()),
            top="cdse_ip",
            sources=[*bundle.glob("rtl/*.v")],
            exposed={"cdse_ip": ("clk", "rst", "irq", "regs_*", "mem_*", "s_*", "m_*", "xif_*")},
            flags=flags,
            optimisation="-O0",
        )
        model = Artifact(tmp_path, {"top": "cdse_ip"}, "")
        variables = {"BUNDLE": str(bundle), "BUS": bus, "COCOTB_RANDOM_SEED": "1"}
        run_cocotb(model, f"tb.bundles.{bench}", tmp_path, seconds=600, variables=variables)

    return simulate


@pytest.mark.parametrize(
    ("bus", "bits"),
    [("obi", 32), ("axi", 32), ("apb", 32), full("ahb", 128), full("axi", 128)],
)
def test_dma(simulate, bus, bits):
    parameters = AXI_PARAMETERS if bus == "axi" else []
    simulate(f"sha-256 --coupling=dma --set=system.bus_bits={bits}", bus, "dma_bench", parameters)


@pytest.mark.full
def test_the_single_beat_axi_master(simulate, monkeypatch):
    """That of a mailbox, or of several engines, behind an engine that a bench can drive."""
    monkeypatch.setattr("cryptodse.soc.bridges.can_split", lambda design: False)
    simulate("sha-256 --coupling=dma", "axi", "dma_bench", AXI_PARAMETERS)
    assert "single-beat" in Path("ip/README.md").read_text()


@pytest.mark.full
@pytest.mark.parametrize("bus", ["axi", "ahb"])
def test_a_cipher_reads_and_writes_at_once(simulate, bus):
    simulate("aes-128-ctr --coupling=dma", bus, "cipher_bench")


@pytest.mark.full
@pytest.mark.parametrize("bus", ["obi", "axi"])
def test_rocc(simulate, bus):
    simulate("sha-256 --coupling=rocc --xif=1.0", bus, "rocc_bench")


@pytest.mark.parametrize("bus", ["ahb", full("apb"), full("axi")])
def test_mmio(simulate, bus):
    simulate("sha-256 --coupling=mmio", bus, "mmio_bench")


@pytest.mark.parametrize(
    ("coupling", "bus", "cause"),
    [("rocc", "apb", "APB is for registers"), ("tight", "ahb", "has no bus port")],
)
def test_a_bus_that_the_design_cannot_use_is_refused(cli, coupling, bus, cause):
    finished = cli("generate", "sha-256", f"--coupling={coupling}", f"--bus={bus}")
    assert finished.status == 2
    assert cause in finished.err
