"""No result is stale: whatever a stage depends on moves its key."""

import dataclasses
import importlib
import inspect
import pkgutil
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import cryptodse
from cryptodse import registry, resources
from cryptodse.bundle.engines import ExportEngines, ExportSubsystem
from cryptodse.bundle.wrapper import GenerateTop
from cryptodse.config.load import load_config
from cryptodse.cpus.choice import DEFAULT_CPU
from cryptodse.cpus.cpu import ConfiguredCpu
from cryptodse.files import UserFile
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.params import Params
from cryptodse.linux.kernel import BuildKernel
from cryptodse.linux.source import KernelSource
from cryptodse.measure.figures import stages_of
from cryptodse.measure.limits import Limits
from cryptodse.openssl.build import BuildProvider
from cryptodse.registry import BACKENDS
from cryptodse.sim.system import BuildSystem
from cryptodse.sim.unit import BuildUnit
from cryptodse.soc.verilog import GenerateCore, GenerateEngines
from cryptodse.stages import keys
from cryptodse.stages.scheduler import graph_of
from cryptodse.stages.stage import Stage, digest
from cryptodse.synth.mutate import PlantFaults
from cryptodse.synth.netlist import ExpandNetlist
from cryptodse.synth.route import Route, SynthesiseRegistered
from cryptodse.synth.technology import Technology
from cryptodse.synth.yosys import SynthesiseSubsystem
from cryptodse.toolchain.tools import REQUIREMENTS
from cryptodse.user.glue import STAND_INS
from cryptodse.verify.formal.bridges import BridgeRules, GenerateBridges
from cryptodse.verify.formal.prove import Prove
from cryptodse.verify.mutation.equivalence import ProveEquivalent
from cryptodse.verify.mutation.observed import ObserveMutants
from cryptodse.verify.mutation.score import RunMutants
from cryptodse.verify.unit_plan import UnitPlan
from tb.designs import point
from tests.opensta import OSU018

FOR_ENERGY = "synthesis.target=asic", f"synthesis.liberty={OSU018}", "synthesis.energy=true"


def example_point(name):
    config = load_config(resources.CONFIGS / "examples" / f"{name}.yaml", registry.built_in())
    return config.listed[-1]


def one_of_each_stage():
    built_in = point("sha3-256", "dma", "synthesis.target=asic")
    design, core = built_in.design, GenerateCore(built_in.design)
    on_gates = point("sha3-256", "dma", *FOR_ENERGY)
    points = [built_in, on_gates, *map(example_point, ("ml-kem", "own-register-core"))]
    points += [point("sha3-256", "software", f"system.cpu={name}") for name in ("cva6", "vexriscv")]
    points.insert(0, point("sha3-256", "software", "system.cpu=ibex", "system.icache_bytes=64"))
    points.insert(
        0, load_config(resources.CONFIGS / "examples/own-cpu.yaml", registry.built_in()).listed[0]
    )
    points.insert(0, point("sha3-256", "dma", "system.cpu=cva6", "system.os.kernel=linux"))
    points.insert(0, example_point("https-client"))
    goals = [stage for each in points for stage in stages_of(each, Limits(), BACKENDS).values()]
    goals += [
        GenerateTop(design, "obi", "cv32e40x"),
        GenerateEngines(design),
        BuildProvider(),
        ExportEngines(design),
        ExportSubsystem(design),
        PlantFaults(core, 10, 1),
        ProveEquivalent(ObserveMutants(PlantFaults(core, 10, 1)), 1, 4, 2),
        RunMutants(BuildUnit(core), UnitPlan(design.engines[0], True, 1)),
        Prove(GenerateBridges(design, "axi"), BridgeRules("axi")),
        ExpandNetlist(SynthesiseSubsystem(Technology("xcup"), design)),
        Route(SynthesiseRegistered(design, with_cpu=True), "25k", 1),
    ]
    return {type(stage): stage for stage in graph_of(goals)}


STAGES = one_of_each_stage()
OTHER = point("sha-512", "tight")
# Another value for a field, by its type, where `other_value` cannot make one up.
OTHERS = {
    "design": point("sha-512", "mmio").design,
    "algorithm": OTHER.algorithm,
    "program": example_point("tls13").program,
    "liberty": UserFile.at(Path(__file__)),
    "glue": (STAND_INS,),
    "stand_ins": (STAND_INS, STAND_INS),
    "technology": Technology("xc7"),
    "configured": ConfiguredCpu(DEFAULT_CPU, "rv32imc_zbb", offloads=True),
    "plain": DEFAULT_CPU.sources("rv32imc"),
    "reading": GenerateCore(OTHER.design),
    "limits": Limits(cycles=99),
    "kernel": BuildKernel(KernelSource(Path("linux"), "another")),
    "firmware": Compile(OTHER.design, frozenset()),
    "trace": replace(example_point("https-client").program, origin="another"),
    "model": BuildUnit(GenerateCore(OTHER.design)),
    "observed": ObserveMutants(GenerateCore(OTHER.design)),
    "plan": UnitPlan(OTHER.design.engines[0], True, 1),
    "source": GenerateCore(OTHER.design),
    "synthesis": SynthesiseSubsystem(Technology("xcup"), OTHER.design),
    "netlist": SynthesiseRegistered(OTHER.design, with_cpu=False),
    "measurement": stages_of(OTHER, Limits(), BACKENDS)["run"],
    "shadows": stages_of(point("sha-512", "tight", *FOR_ENERGY), Limits(), BACKENDS)[
        "gates"
    ].shadows,
    "software": stages_of(example_point("tls13"), Limits(), BACKENDS)["run"],
}


def other_value(name, value):
    if isinstance(value, KernelSource):
        return OTHERS["kernel"].source
    if name in OTHERS:
        return OTHERS[name]
    if value == "wishbone":
        return "axi"
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    if isinstance(value, Path):
        return value / "x"
    if isinstance(value, str):
        return value + "x"
    if isinstance(value, tuple):
        return (*value, *value[:1]) if value else ("x",)
    if isinstance(value, frozenset):
        return value | {"x"}
    if isinstance(value, Params):
        return Params({**value, "x": 1})
    first = dataclasses.fields(value)[0].name
    return replace(value, **{first: other_value(first, getattr(value, first))})


def whole_key(stage, tools):
    """The needs' keys stand in for their results, so that nothing has to run."""
    return digest([keys.key_of(stage, tools), [whole_key(each, tools) for each in stage.needs()]])


def test_every_stage_has_an_example_here():
    def subclasses(cls):
        return {each for child in cls.__subclasses__() for each in (child, *subclasses(child))}

    for module in pkgutil.walk_packages(cryptodse.__path__, "cryptodse."):
        if "__main__" not in module.name and "benches" not in module.name:
            importlib.import_module(module.name)
    ours = {each for each in subclasses(Stage) if each.__module__.startswith("cryptodse.")}
    assert {each for each in ours if not inspect.isabstract(each)} == set(STAGES)


@pytest.mark.parametrize("stage", STAGES.values(), ids=[each.__name__ for each in STAGES])
def test_each_field_tool_and_library_moves_the_key(stage, cache, monkeypatch):
    tools, before = cache.tools, whole_key(stage, cache.tools)
    assert whole_key(replace(stage), tools) == before
    for name in (each.name for each in dataclasses.fields(stage)):
        changed = replace(stage, **{name: other_value(name, getattr(stage, name))})
        assert whole_key(changed, tools) != before, name
    before = keys.key_of(stage, tools)
    for name in (need.name for need in REQUIREMENTS):
        rebuilt = replace(getattr(tools, name), banner="another build")
        assert keys.key_of(stage, replace(tools, **{name: rebuilt})) != before, name
    monkeypatch.setattr(keys, "library_versions", dict)
    assert keys.key_of(stage, tools) != before


REGISTER_CORE = """\
cores:
  mine: {kind: registers, sources: mine.v, top: mine, read_latency: 0, driver: mine.c,
         algorithm: toy, reference: "toy.py:digest", digest_bytes: 1}
workload: {algorithm: toy, bytes: [16, 1 MiB]}
designs: [{coupling: mmio}]
"""
REFERENCE = {
    "toy.py": """\
import importlib, pathlib
from tables.first import A
def digest(message):
    import late
    data = (pathlib.Path(__file__).parent / "table.txt").read_text()
    return bytes([A + late.B + importlib.import_module("by" + "name").C + int(data) + 1])
""",
    "tables/first.py": "A = 1",
    "late.py": "B = 1",
    "byname.py": "C = 1",
    "table.txt": "1",
}


@pytest.mark.parametrize("edited", REFERENCE)
def test_whatever_a_reference_reads_moves_the_key(cache, tmp_path, edited):
    def keys_now():
        points = load_config(tmp_path / "c.yaml", registry.built_in()).points
        runs = [stages_of(each, Limits(), BACKENDS)["run"] for each in points]
        return [keys.key_of(run, cache.tools) for run in runs], runs[0].derived()

    for name, text in (REFERENCE | {"c.yaml": REGISTER_CORE, "mine.v": "", "mine.c": ""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    before, answer = keys_now()
    assert keys_now() == (before, bytes([5])) == (before, answer)
    (tmp_path / edited).write_text(REFERENCE[edited].replace("1", "2"))
    after, answer = keys_now()
    assert (set(before) & set(after), answer) == (set(), bytes([6]))


def test_designs_with_the_same_verilog_share_their_model(cache):
    one, other = (point(name, "software").design for name in ("sha-256", "sha3-256"))
    assert cache.get(BuildSystem(one)) == cache.get(BuildSystem(other))


def test_a_value_that_cannot_be_described_is_an_error(cache):
    with pytest.raises(TypeError, match="cannot be keyed on a set"):
        keys.key_of(replace(STAGES[Compile], symbols={"mutable"}), cache.tools)


PRINT_KEYS = """
from cryptodse.stages.keys import key_of
from cryptodse.toolchain.tools import ensure_toolchain
from tests.test_keys import STAGES
for kind, stage in STAGES.items():
    print(kind.__name__, key_of(stage, ensure_toolchain()))
"""


@pytest.mark.parametrize(
    ("file", "moved", "kept"),
    [
        ("src/cryptodse/synth/library.py", "SynthesiseSubsystem", "BuildSystem"),
        ("src/cryptodse/sim/system_bench.py", "MeasureAlgorithm", "SynthesiseCpu"),
        ("src/cryptodse/firmware/c/link.ld", "Compile", BuildUnit.__name__),
        ("rtl/cdse_ram.sv", "BuildSystem", "SynthesiseSubsystem"),
    ],
)
def test_an_edit_of_cryptodse_moves_the_keys_of_what_runs_that_file(tmp_path, file, moved, kept):
    def keys_of_the_copy():
        command = [sys.executable, "-c", f"import sys; sys.path[:0] = ['src']\n{PRINT_KEYS}"]
        printed = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
        return dict(line.split() for line in printed.stdout.splitlines())

    for folder in ("src", "rtl", "configs", "tests", "tb"):
        shutil.copytree(Path(__file__).parent.parent / folder, tmp_path / folder)
    before = keys_of_the_copy()
    with (tmp_path / file).open("a") as edited:
        edited.write("\n")
    after = keys_of_the_copy()
    assert (after[moved] != before[moved], after[kept] == before[kept]) == (True, True)
