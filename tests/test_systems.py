"""Configs over CPUs and memories: their points, baselines, figures and reports."""

import json
from pathlib import Path

import pytest

import cryptodse
from cryptodse.config.load import load_config
from cryptodse.cpus.cva6.cpu import Cva6
from cryptodse.cpus.ibex.cpu import PrepareIbex
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import BYTES
from cryptodse.measure.cycle_metrics import PARTS
from cryptodse.measure.extrapolation import Growth, past_the_cache
from cryptodse.registry import built_in
from cryptodse.report.systems import best_by_system
from cryptodse.resources import CONFIGS
from scripts.figure_blocks import REFERENCE
from tb.designs import point
from tb.runs import full

NO_AREA = "--set=synthesis.target=none"


def config(tmp_path, system, designs="[{coupling: [software, tight, dma]}]"):
    path = tmp_path / "systems.yaml"
    path.write_text(
        f"workload: {{algorithm: sha-256, bytes: 64}}\nsystem: {system}\ndesigns: {designs}"
    )
    return path


def test_a_coupling_or_an_isa_that_a_cpu_lacks_is_left_out_with_the_reason(tmp_path):
    loaded = load_config(
        config(tmp_path, "{cpu: [ibex, vexriscv], isa: [rv32im, rv32imc]}"), built_in()
    )
    listed = [(p.params["system.cpu"], p.params["coupling"]) for p in loaded.listed]
    assert [name for cpu, name in listed if cpu == "ibex"] == ["software", "dma"]
    assert [name for cpu, name in listed if cpu == "vexriscv"] == ["software", "tight", "dma"]
    assert set(loaded.left_out) == {
        "coupling: Ibex has no port for custom instructions, which tight needs",
        "system.isa: Ibex does not offer rv32im",
        "system.isa: VexRiscv does not offer rv32imc",
    }


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("{memory_latency: 20}", "system.memory_latency: applies to none of these designs. It is for a CPU with caches"),
        ("{cpu: cva6, fetch_wait_states: 2}", "It is for a CPU that has no caches of its own"),
        ("{caches: cold}", "It is for a design with caches, or with system.icache_bytes"),
        ("{data_cache: write-back}", "It is for cva6"),
        ("{icache_bytes: 3000}", "system.icache_bytes: must be 0, or a power of two from 64 up"),
        ("{cpu: cv6}", "cva6"),
    ],
)  # fmt: skip
def test_a_setting_for_another_cpu_is_refused(cli, tmp_path, system, message):
    finished = cli("sweep", config(tmp_path, system), "--dry-run")
    assert (finished.status, message in " ".join(finished.err.split())) == (2, True)


@pytest.mark.parametrize(
    ("system", "firmwares"),
    [
        ("{cpu: ibex}", ["tuned"]),
        ("{fetch_wait_states: 2}", ["tuned", "portable"]),
        ("{cpu: vexriscv}", ["tuned", "portable"]),
    ],
)
def test_where_fetches_wait_the_baseline_is_the_faster_firmware(tmp_path, system, firmwares):
    loaded = load_config(config(tmp_path, system, "[{coupling: dma}]"), built_in())
    (candidates,) = loaded.baselines.values()
    assert [each.params["firmware"] for each in candidates] == firmwares


def test_naming_the_default_cpu_changes_no_id():
    assert point("sha-256", "dma", "system.cpu=CV32E40X").id == point("sha-256", "dma").id


@pytest.mark.parametrize(
    ("writes_back", "kibibytes", "first_probe"),
    [(False, 64, None), (False, 256, 512), (True, 256, None), (True, 1024, 65_536)],
)
def test_a_payload_near_the_size_of_the_cache_is_simulated_whole(
    writes_back, kibibytes, first_probe
):
    growth = Growth(Params({BYTES.key: 1024 * kibibytes}), BYTES, 64, 8)
    kept = past_the_cache(growth, 1024 * kibibytes, Cva6(writes_back))
    assert (kept and kept.at(kept.first)[BYTES]) == first_probe


def test_the_reference_sweep_has_a_row_for_each_system():
    results = cryptodse.load_results(REFERENCE / "cpus.json")
    table = best_by_system(results)
    assert [row[1] for row in table.rows[:8]] == [
        *("cv32e40x", "ibex", "ibex fetch_wait_states=3"),
        "ibex fetch_wait_states=3 icache_bytes=2048 warm",
        *("vexriscv memory_latency=20 warm", "vexriscv memory_latency=20 cold"),
        *("cva6 memory_latency=20 write-through warm", "cva6 memory_latency=20 write-through cold"),
    ]
    assert best_by_system(cryptodse.load_results(REFERENCE / "keccak.json")) is None
    for each in results.points:
        assert sum(each.figure(part.name) for part in PARTS) == each.metrics.cycles
        needs_upkeep = each.params["coupling"] == "dma" and "system.memory_latency" in each.params
        assert bool(each.metrics.upkeep_cycles) == needs_upkeep
        assert each.metrics.estimated_fmax_mhz


def test_each_cache_counts_in_the_systems_luts():
    """A LUT of this family holds 64 bits at most."""
    software = {
        (p.params["system.cpu"], p.params.get("system.icache_bytes", 0)): p.metrics.system_luts
        for p in cryptodse.load_results(REFERENCE / "cpus.json").points
        if p.params["coupling"] == "software"
    }
    assert software["ibex", 2048] - software["ibex", 0] > 2048 * 8 / 64
    assert software["vexriscv", 0] > 8192 * 8 / 64 + 2500
    assert software["cva6", 0] > 48 * 1024 * 8 / 64 + 20_000


@pytest.mark.parametrize("system", ["cpu=vexriscv", full("cpu=cva6")])
def test_a_bundle_for_another_cpu_has_its_hooks_and_standard_ports(cli, system):
    design = "sha-256", "--coupling=rocc", f"--set=system.{system}"
    assert cli("generate", *design, "--out=ip").status == 0
    assert "CDSE_CACHE_INVALIDATE" in Path("ip/sw/cdse_cpu_hooks.h").read_text()
    readme = Path("ip/README.md").read_text()
    assert "The `xif` ports are CV-X-IF 1.0" in readme
    assert "-DCDSE_PORT_HEADER" in readme
    assert "can have only the signals of 1.0" in cli("generate", *design, "--xif=cv32e40x").err


PROGRAM = """
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include "cdse_program.h"
#include "cdse_sha2.h"

static int runs, table[4] = {1, 2, 3, 4};

int main(void)
{
    unsigned char *digest = malloc(32);
    table[0] += ++runs;
    cdse_region_begin("twice");
    cdse_hash(&cdse_sha_256, "abc", 3, digest, 32);
    cdse_hash(&cdse_sha_256, digest, 32, digest, 32);
    cdse_region_end();
    long total = 5 - 7 + 100;
#ifdef __riscv_atomic
    static _Atomic long wide = 5;
    static _Atomic int pair[2] = {-1, 3};
    long expected = -2;
    atomic_fetch_add(&wide, -7);
    atomic_compare_exchange_strong(&wide, &expected, 98);
    __atomic_fetch_max((int *)&pair[1], -9, __ATOMIC_RELAXED);
    __atomic_fetch_min((unsigned *)&pair[0], 6, __ATOMIC_RELAXED);
    atomic_fetch_and(&pair[0], 5);
    total = atomic_exchange(&wide, 0) + wide + (pair[0] - 4) + (pair[1] - 3);
#endif
    printf("%d %d %ld %02x%02x\\n", runs, table[0], total, digest[0], digest[31]);
    return 0;
}
"""


@pytest.mark.full
@pytest.mark.parametrize(
    "system",
    [
        "{cpu: ibex, fetch_wait_states: 2, icache_bytes: 16k, caches: [warm, cold]}",
        "{cpu: vexriscv, memory_latency: 9, caches: [warm, cold]}",
        "{cpu: cva6, memory_latency: 9, caches: [warm, cold]}",
        "{cpu: cva6, data_cache: write-back, caches: [warm, cold]}",
    ],
)
def test_a_warm_program_starts_from_the_same_state_and_is_faster(cli, system):
    Path("main.c").write_text(PROGRAM)
    Path("p.yaml").write_text(
        f"workload: {{program: {{sources: [main.c]}}}}\nsystem: {system}\ndesigns: [{{coupling: dma}}]"
    )
    assert cli("sweep", "p.yaml", NO_AREA, "--out=out").status == 0
    points = [p for p in cryptodse.load_results("out").points if p.params["coupling"] == "dma"]
    warm, cold = points
    assert warm.metrics.cycles < cold.metrics.cycles
    for each in points:
        # SHA-256 of the digest of "abc" is 4f8b...6358.
        assert "1 2 98 4f58" in (Path("out") / each.log).read_text()
        assert each.profile.primitives["sha2"].calls == 2


@pytest.mark.full
@pytest.mark.parametrize("cpu", ["vexriscv", "cva6"])
@pytest.mark.parametrize("example", ["own-instruction", "own-register-core"])
def test_a_users_hardware_runs_on_another_cpu(cli, example, cpu):
    path = CONFIGS / f"examples/{example}.yaml"
    settings = NO_AREA, f"--set=system.cpu={cpu}", "--set=workload.bytes=64"
    assert cli("sweep", path, *settings, "--out=out").status == 0


# A user's CPU

OWN_CPU = CONFIGS / "examples/own-cpu.yaml"


def edited(*changes):
    text = OWN_CPU.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    Path("mine.yaml").write_text(text)
    return "mine.yaml"


OVER_AXI = (
    ("top: picorv32_wb", "top: picorv32_axi"),
    ("bus: wishbone", "bus: axi"),
    ("wbm_*_?", "mem_axi_*"),
    ("{clock: wb_clk_i, reset: wb_rst_i}", '{reset: "!resetn"}'),
)


@pytest.mark.parametrize("changes", [(), full(OVER_AXI)], ids=["wishbone", "axi"])
def test_a_users_cpu_passes_the_system_check(cli, changes):
    finished = cli(
        "verify", "sha-256", "--coupling=dma", f"--config={edited(*changes)}", "--only=system"
    )
    assert (finished.status, "under bus stalls and 0 interrupts" in finished.out) == (0, True)


@pytest.mark.full
def test_the_example_gives_areas_and_its_points_can_be_run_again(cli):
    assert cli("sweep", OWN_CPU, "--out=out").status == 0
    points = cryptodse.load_results("out").points
    (dma,) = (
        p for p in points if (p.params["system.cpu"], p.params["coupling"]) == ("picorv32", "dma")
    )
    assert 1000 < dma.metrics.system_luts - dma.metrics.luts < 4000
    Path("message").write_bytes(bytes(1024))
    again = cli("run", "--from=out", f"--point={dma.id}", "--input=message", "--json")
    assert json.loads(again.out)["cycles"] == dma.metrics.cycles


RVFI = {
    "valid": (1, "core.instr_id_done"),
    "insn": (32, "core.instr_rdata_id"),
    "trap": (1, "0"),
    "rd_addr": (5, "writes_rd ? rd : 0"),
    "rd_wdata": (32, "rd_value"),
    "pc_rdata": (32, "core.pc_id"),
}
OWN_IBEX = """
cpus:
  mine:
    {sources: [mine.sv], top: mine, isa: rv32imc, misaligned: true, start_offset: 128,
     parameters: {BOOT_ADDRESS: 4096}, bus: obi, fetch_port: instr_*, tie: {irq: 0}}
workload: {algorithm: sha-256, bytes: 256}
system: {cpu: [mine, ibex], fetch_wait_states: 1, icache_bytes: 16k}
designs: [{coupling: dma}]
"""


@pytest.mark.full
def test_ibex_as_a_users_cpu_takes_the_cycles_of_the_built_in_one(cli, cache):
    """It has OBI, a port for fetches, and so room for a cache."""
    packaged = cache.get(PrepareIbex()).folder / "cpu.sv"
    ports = ", ".join(f"output logic [{bits - 1}:0] rvfi_{k}" for k, (bits, _) in RVFI.items())
    driven = " ".join(f"assign rvfi_{name} = {source};" for name, (_, source) in RVFI.items())
    core, wrapper = packaged.read_text().split("module cdse_ibex")
    wrapper = wrapper.replace("input logic clk,", f"input logic clk, {ports},")
    wrapper = wrapper.partition("`ifdef CDSE_SIMULATION")[0] + f"{driven}\nendmodule\n"
    Path("mine.sv").write_text(f"{core}module mine{wrapper}")
    Path("mine.yaml").write_text(OWN_IBEX)
    assert cli("sweep", "mine.yaml", NO_AREA, "--out=out").status == 0
    cycles = {}
    for each in cryptodse.load_results("out").points:
        others = tuple(str(v) for k, v in each.params.items() if k != "system.cpu")
        cycles.setdefault(others, []).append(each.metrics.cycles)
    assert len(cycles) == 3
    for own, built_in_one in cycles.values():
        assert own == pytest.approx(built_in_one, rel=0.02)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([("pythondata_cpu_picorv32", "nothing_here")], "package: no Python package nothing_here is installed"),
        ([("isa: rv32imc", "isa: rv64gc")], "'rv64gc' is not rv32im, with a, c or _z extensions"),
        ([("wbm_*_?", "wbm")], "'wbm' is not a pattern with one *"),
        ([("  picorv32:", "  ibex:")], "ibex is built in; give yours another name"),
        ([("system: {cpu: [picorv32, cv32e40x]}", "")], "cpus: no design has one; add `system: {cpu: picorv32}`"),
        ([("ENABLE_DIV: 1", "ENABLE_DIV: [0, 1]")], "takes one value; define a second CPU for another"),
        ([("[picorv32, cv32e40x]", "picorv32"), ("[software, mmio, dma]", "mailbox")], "picorv32 is given no interrupt, which mailbox needs"),
        ([("    defines: {RISCV_FORMAL: 1}", "")], "has no port rvfi_valid"),
        full([("0x1000", "0")], "the CPU got a bus error near 0x0"),
        full([("COMPRESSED_ISA: 1", "COMPRESSED_ISA: 0")], "the CPU trapped at"),
    ],
)  # fmt: skip
def test_a_fault_in_a_users_cpu_is_named(cli, changes, message):
    finished = cli("sweep", edited(*changes), NO_AREA, "--out=out")
    said = finished.err + finished.out
    assert (finished.status > 0, message in " ".join(said.split())) == (True, True)
