"""A bundle's CV-X-IF ports, and what it holds for the CPU."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import pythondata_cpu_cv32e40x

from cryptodse.bundle.engines import ExportEngines
from cryptodse.cpus.cv32e40x.sources import PrepareCv32e40x
from cryptodse.verify.checks import checks_of
from cryptodse.verify.subject import Subject
from tb.designs import subject
from tb.runs import full

CPU = Path(pythondata_cpu_cv32e40x.data_location)


@pytest.mark.parametrize(
    ("algorithm", "coupling"), [("sha-256", "tight"), full("mix", "coprocessor")]
)
def test_the_exported_engines_pass_the_benches(cache, tmp_path, monkeypatch, algorithm, coupling):
    """The kit's agent gives verdicts early, late, in batches and twice."""
    measured, plan = Subject.unit, Subject.plan

    def exported(self, **options):
        unit = measured(self, **options)
        return replace(unit, source=ExportEngines(unit.source.design))

    monkeypatch.setattr(Subject, "unit", exported)
    # A commit after the issue costs the one cycle that the README states.
    monkeypatch.setattr(Subject, "plan", lambda *given: replace(plan(*given), commit_delay=1))
    findings = checks_of(subject(algorithm, coupling), None)[0].run(cache, tmp_path)
    problems = {finding.check: finding.problems for finding in findings}
    assert "back-to-back" in problems
    assert [each for listed in problems.values() for each in listed] == []


@pytest.mark.full
def test_a_cpu_that_commits_as_it_issues_gets_a_result_a_cycle(generate, tool, cache):
    rtl = generate("sha-256 --coupling=tight --xif=1.0").glob("rtl/*.v")
    quickly = "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"
    options = "--binary", "-Wno-fatal", "--top-module", "eager_cpu", *quickly
    tool(cache.tools.verilator.path, *options, *rtl, Path(__file__).with_name("eager_cpu.sv"))
    results = re.findall(r"result (\d+) (\d+)", tool("obj_dir/Veager_cpu"))

    def sigma0(x):
        return (x >> 7 | x << 25) % 2**32 ^ (x >> 18 | x << 14) % 2**32 ^ x >> 3

    first = int(results[0][0])
    assert results[:40] == [(str(first + n), str(sigma0(n))) for n in range(40)]


@pytest.mark.parametrize("coupling", ["tight", full("rocc")])
def test_the_patch_gives_the_cpu_that_is_simulated(generate, tool, cache, coupling):
    bundle = generate(f"sha-256 --coupling={coupling}")
    Path("rtl").mkdir()
    names = "cv32e40x_id_stage.sv", "cv32e40x_b_decoder.sv"
    copies = [Path(shutil.copy(CPU / "rtl" / name, "rtl")) for name in names]
    simulated = cache.get(PrepareCv32e40x()).files[0].read_bytes()
    assert not any(each.read_bytes() in simulated for each in copies)
    tool("patch", "-p1", "--fuzz=0", "-i", bundle / "cpu/cv32e40x.patch")
    assert all(each.read_bytes() in simulated for each in copies)
    assert "SOLDERPAD" in (bundle / "licences/cv32e40x.txt").read_text()
    assert "Amaranth HDL contributors" in (bundle / "licences/amaranth.txt").read_text()


def test_the_port_mapping_is_that_of_the_simulated_wrapper(generate):
    bundle = generate("sha-256 --coupling=tight")
    readme, wrapper = (bundle / "README.md").read_text(), (bundle / "cpu/cdse_cpu.sv").read_text()
    mapping = dict(re.findall(r"^\| `(xif_\w+)` \| `(\S+)` \|$", readme, re.M))
    assert set(mapping) == set(re.findall(r"^\| `(xif_\w+)` \| (?:in|out) \|", readme, re.M))
    assignments = [set(re.findall(r"\w+", line)) for line in re.findall("assign .*", wrapper)]
    for port, member in mapping.items():
        assert any({port, *re.findall(r"\w+", member)} <= words for words in assignments), port
    assert "`jalr`" in readme
    assert "0.6.0-19-g727c573e" in readme
