"""The commands, with the real tools."""

import hashlib
import json
import subprocess
from pathlib import Path

import pytest

from cryptodse import registry
from cryptodse.resources import CONFIGS
from tb.faulty import WrongBitKeccak

CONFIG = """\
workload: {algorithm: sha3-256, bytes: 40}
designs:
  - coupling: dma
synthesis: {target: none}
"""


@pytest.fixture
def sweep(cli, cache):
    def sweep(text, *options):
        Path("c.yaml").write_text(text)
        finished = cli("sweep", "c.yaml", *options)
        return finished, json.loads(Path("reports/c/results.json").read_text())["points"]

    return sweep


def test_a_sweep_without_synthesis_and_its_repeat(sweep, monkeypatch):
    finished, (software, dma) = first = sweep(CONFIG)
    assert finished.status == 0
    assert (software["listed"], dma["listed"]) == (False, True)
    assert dma["baseline_id"] == software["id"]
    assert dma["metrics"]["speedup"] == software["metrics"]["cycles"] / dma["metrics"]["cycles"]
    assert dma["metrics"]["throughput_mbps"] == 40 * 8 * 50 / dma["metrics"]["cycles"]
    assert dma["metrics"]["luts"] is dma["metrics"]["kbps_per_lut"] is None

    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda c, **k: started.append(c[0]) or popen(c, **k))
    again, points = sweep(CONFIG)
    assert not [tool for tool in started if isinstance(tool, Path)]
    assert (again.status, again.out, points) == (0, finished.out, first[1])


def test_run_time_axes_build_no_model(sweep):
    sweep(CONFIG)
    axes = ["system.wait_states=0,2", "dma.completion=poll,interrupt", "workload.bytes=41"]
    finished, points = sweep(CONFIG, *(f"--set={axis}" for axis in axes))
    assert "] build" not in finished.err
    assert len({point["metrics"]["cycles"] for point in points}) == 6


def test_an_xof_counts_its_output(sweep):
    _, (_, dma) = sweep(CONFIG.replace("sha3-256", "shake128, output_bytes: 500"))
    assert dma["metrics"]["throughput_mbps"] == 540 * 8 * 50 / dma["metrics"]["cycles"]


def test_a_broken_core_fails_its_point_alone(sweep, monkeypatch):
    monkeypatch.setattr(registry, "built_in", lambda: registry.Registry([WrongBitKeccak()]))
    finished, (software, good, bad) = sweep(CONFIG, "--set", "core.rounds_per_cycle=1,2")
    assert finished.status == 1
    assert [point["status"] for point in (software, good, bad)] == ["ok", "ok", "failed"]
    assert "differs from the reference from byte 13" in bad["error"]
    assert set(bad["metrics"].values()) == {None}
    assert bad["error"] in Path("reports/c", bad["log"]).read_text()
    assert bad["error"] in finished.err
    assert bad["error"] in Path("reports/c/index.html").read_text()


def test_a_point_over_its_cycle_budget_fails_and_gives_no_baseline(sweep):
    finished, (software, dma) = sweep(CONFIG + "limits: {cycles: 5000}")
    assert finished.status == 1
    assert "no end within the budget of 5,000 cycles" in software["error"]
    assert "keccak_rounds+" in software["error"]
    assert dma["status"] == "ok"
    assert dma["metrics"]["speedup"] is dma["baseline_id"] is None


def test_a_point_over_its_time_limit_fails(sweep):
    finished, points = sweep(CONFIG.replace("40", "16 MiB") + "limits: {seconds: 0.2}")
    assert finished.status == 1
    assert all("exceeded its time limit of 0.2 s" in point["error"] for point in points)


def test_a_bad_config_starts_no_tool(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("CRYPTODSE_TOOLS", str(tmp_path / "tools"))
    Path("c.yaml").write_text(CONFIG.replace("dma", "dam"))
    finished = cli("sweep", "c.yaml")
    assert finished.status == 2
    assert finished.err.startswith("error: c.yaml:3: coupling: 'dam' is not valid. Did you mean")
    assert [path.name for path in tmp_path.iterdir()] == ["c.yaml"]


def test_run_gives_the_digest_and_the_cycles_of_the_sweep(cli, sweep):
    _, (_, dma) = sweep(CONFIG)
    Path("in").write_bytes(bytes(range(40)))
    for design in (
        ["sha3-256", "--coupling", "dma"],
        ["--from", "reports/c", "--point", dma["id"]],
    ):
        answer = json.loads(cli("run", *design, "--input", "in", "--json").out)
        assert answer["output"] == hashlib.sha3_256(bytes(range(40))).hexdigest()
        assert answer["cycles"] == dma["metrics"]["cycles"]


def test_run_writes_waves(cli):
    Path("in").write_bytes(b"")
    options = ["--input", "in", "--output-bytes", "5", "--waves", "a b/w.vcd"]
    finished = cli("run", "shake256", "--coupling", "mmio", *options)
    assert f"output: {hashlib.shake_256().hexdigest(5)}\n" in finished.out
    waves = Path("a b/w.vcd").read_text()
    assert "cmd__valid" in waves
    assert waves.count("\n#") > 400


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sha3-256 --coupling dma --input nowhere", "cannot read nowhere"),
        ("sha3-256 --input in", "--coupling is missing"),
        ("sha3-265 --coupling dma --input in", "Did you mean 'sha3-256'?"),
        ("sha3-256 --coupling dma --input in --output-bytes 5", "It is for shake128, shake256"),
        ("keccak-f1600 --coupling dma --input in", "takes exactly 200 bytes, not 3"),
        ("sha3-256 --coupling dma --input in --set system.wait_states=1,2", "takes one value"),
        ("sha3-256 --coupling dma --input in --waves in", "would be overwritten"),
    ],
)
def test_run_refuses_bad_input(cli, arguments, message):
    Path("in").write_bytes(b"abc")
    finished = cli("run", *arguments.split())
    assert finished.status == 2
    assert message in finished.err


def test_init_never_overwrites(cli):
    assert cli("init", "keccak").status == 0
    assert Path("keccak.yaml").read_text() == (CONFIGS / "keccak.yaml").read_text()
    assert cli("sweep", "keccak.yaml", "--dry-run").out.endswith("20 points\n")
    Path("keccak.yaml").write_text("mine")
    assert cli("init", "keccak").status == 2
    assert Path("keccak.yaml").read_text() == "mine"
    assert "Did you mean 'keccak'?" in cli("init", "kecak").err


def test_list_names_every_choice(cli):
    listing = cli("list").out
    known = registry.built_in()
    assert all(name in listing for name in (*known.algorithms, *known.couplings, "core.offload"))
