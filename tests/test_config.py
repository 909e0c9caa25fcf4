import re
from pathlib import Path

import pytest

from cryptodse import registry
from cryptodse.config.document import from_set_options
from cryptodse.config.expand import Expander
from cryptodse.config.load import load_config
from cryptodse.errors import UsageError

CONFIG = """\
workload:
  algorithm: sha3-256
  bytes: 4096
designs:
  - coupling: dma
    core: {rounds_per_cycle: 2}
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, *assignments):
        path = tmp_path / "c.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        overrides = from_set_options(list(assignments))
        return load_config(path.relative_to(tmp_path), registry.built_in(), overrides)

    return load


def column(points, key):
    return [point.params.get(key) for point in points]


def test_defaults_and_the_added_baseline(load):
    config = load(CONFIG)
    baseline, listed = config.points
    assert config.name == "c"
    assert config.listed == (listed,)
    assert dict(baseline.params) == {
        "workload.algorithm": "sha3-256",
        "workload.bytes": 4096,
        "coupling": "software",
        "firmware": "tuned",
        "system.cpu": "cv32e40x",
        "system.isa": "rv32imc",
        "system.fetch_wait_states": 0,
        "system.icache_bytes": 0,
        "system.wait_states": 0,
        "system.bus_load": 0,
        "system.clock_mhz": 50,
        "synthesis.target": "xcup",
    }
    assert listed.params["dma.completion"] == "poll"
    assert listed.params["core.offload"] == "sponge"
    assert len(listed.params["core.algorithms"]) == 7
    assert "firmware" not in listed.params


def test_keys_that_do_not_apply_drop_out_and_equal_points_merge(load):
    text = CONFIG.replace("dma", "[software, mmio]").replace("2}", "[1, 2, 2]}")
    points = load(text + "  - coupling: mmio\n").points
    assert column(points, "coupling") == ["software", "mmio", "mmio"]
    assert column(points, "core.rounds_per_cycle") == [None, 1, 2]


def test_a_set_is_no_axis(load):
    (point,) = load(CONFIG, "core.algorithms=[shake128, sha3-256]").listed
    assert point.params["core.algorithms"] == ("sha3-256", "shake128")


def test_each_core_takes_its_own_family_from_a_set(load):
    held = "core.algorithms=[sha-256, sha3-256, sha-512]"
    points = load(CONFIG, "workload.algorithm=sha3-256,sha-256", held).listed
    assert column(points, "core.algorithms") == [("sha3-256",), ("sha-256", "sha-512")]
    with pytest.raises(UsageError, match="'sha-256' is not valid"):
        load(CONFIG, held)


def test_an_entry_overrides_system_and_gets_its_own_baseline(load):
    text = CONFIG + "    system: {wait_states: 3}\n  - coupling: mmio\nsystem: {wait_states: 1}\n"
    assert column(load(text).points, "system.wait_states") == [3, 1, 3, 1]


def test_set_overrides_wherever_it_applies(load):
    points = load(CONFIG + "  - coupling: tight\n", "core.rounds_per_cycle=3,4").listed
    assert column(points, "core.rounds_per_cycle") == [3, 4, None]
    assert column(load(CONFIG, "coupling=tight").listed, "coupling") == ["tight"]


SEVERAL = """\
workload:
  - {algorithm: sha-256, bytes: [16, 64]}
  - {algorithm: rsa-1024-pkcs1, operation: verify}
designs: {coupling: [mmio, dma]}
"""


def test_each_of_a_list_of_workloads_runs_on_every_design(load):
    config = load(SEVERAL)
    assert column(config.listed, "workload.bytes") == [16, 64, 16, 64, 32, 32]
    assert column(config.listed, "workload.operation") == [None] * 4 + ["verify"] * 2
    assert len(config.baselines) == 3
    assert column(load(SEVERAL, "workload.bytes=8").listed, "workload.bytes") == [8] * 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", bytes: [16, 64]", "", "c.yaml:2: workload.bytes is missing"),
        ("algorithm: rsa-1024-pkcs1, ", "", "c.yaml:3: workload.algorithm is missing"),
        ("operation: verify", "aad_bytes: 1", "c.yaml:3: workload.aad_bytes: applies to none"),
        ("operation: verify", "program: {entry: f}", "c.yaml:3: .* a program cannot be one of"),
        ("{algorithm: sha-256, bytes: [16, 64]}", "sha-256", "c.yaml:2: an entry of workload"),
    ],
)
def test_a_fault_in_one_of_a_list_of_workloads(load, old, new, message):
    with pytest.raises(UsageError, match=message):
        load(SEVERAL.replace(old, new))


AES = CONFIG.replace("sha3-256", "[aes-128-gcm, aes-128-cbc]").replace(
    "rounds_per_cycle: 2", "ghash_digit_bits: [4, 8]"
)


def test_a_core_holds_its_workload_and_only_gcm_has_a_ghash(load):
    points = load(AES).listed
    assert column(points, "core.algorithms") == [("aes-128-gcm",)] * 2 + [("aes-128-cbc",)]
    assert column(points, "core.ghash_digit_bits") == [4, 8, None]
    assert column(points, "workload.tag_bytes") == [16, 16, None]


@pytest.mark.parametrize(
    ("assignments", "message"),
    [
        ("workload.bytes=17", "aes-128-cbc takes a multiple of 16 bytes, not 17"),
        (
            "core.encrypt_only=true workload.direction=decrypt",
            "aes-128-cbc needs the inverse cipher",
        ),
        ("workload.messages=5000", "the messages may total 16 MiB"),
        (
            "workload.algorithm=aes-128-ccm workload.iv_bytes=13 workload.bytes=64k",
            "at most 65,535 bytes",
        ),
    ],
)
def test_a_keyed_workload_must_keep_its_rules(load, assignments, message):
    with pytest.raises(UsageError, match=message):
        load(AES.replace("aes-128-gcm, ", ""), *assignments.split())


def test_combinations_that_cannot_exist_are_left_out_and_counted(load):
    config = load(AES, "workload.bytes=16,17", "coupling=dma,mmio")
    assert len(config.listed) == 10
    assert config.left_out == {
        "workload.bytes: aes-128-cbc takes a multiple of 16 bytes, not 17": 2
    }
    config = load(CONFIG, "workload.algorithm=sha-256,sha3-256", "core.rounds_per_cycle=2,3")
    assert len(config.listed) == 3
    assert config.left_out == {"core.rounds_per_cycle: sha-256 does not offer 3": 1}


def test_too_many_points_are_refused_before_any_is_made(load, monkeypatch):
    monkeypatch.setattr(Expander, "expand", None)
    entry = f"  - {{coupling: dma, system: {{wait_states: {[*range(200)]}}}}}\n"
    with pytest.raises(UsageError, match=r"c\.yaml:9: the config has more than 100,000 points"):
        load(CONFIG.replace("4096", f"{[*range(200)]}") + entry * 3)


def test_objectives_and_constraints(load):
    limits = "{luts: {max: 5000}, code_bytes: <= 8 KiB, throughput_mbps: {min: 20 Mb/s}}"
    goals = load(f"{CONFIG}objectives: [luts, cycles]\nconstraints: {limits}").goals
    assert goals.objectives == ("luts", "cycles")
    assert [(each.metric, each.bound, each.limit) for each in goals.constraints] == [
        ("luts", "max", 5000),
        ("code_bytes", "max", 8192),
        ("throughput_mbps", "min", 20),
    ]


def test_engines_have_their_own_axes_and_idle_software_drops_out(load):
    engines = "{keccak: {coupling: dma, core: {fold: [1, 25]}}, aes: {coupling: [software, tight]}}"
    points = load(CONFIG.split("  - ")[0] + f"  - engines: {engines}").listed
    assert column(points, "core.fold") == [1, 25, None, None]
    assert column(points, "engines.keccak.core.fold") == [None, None, 1, 25]
    assert [len(point.design.engines) for point in points] == [1, 1, 2, 2]
    assert points[0] == load(CONFIG, "core.rounds_per_cycle=1").listed[0]


def test_an_id_ignores_defaults_and_never_changes(load):
    (plain,) = load(CONFIG).listed
    (spelt_out,) = load(CONFIG + "system: {isa: rv32imc, clock_mhz: 50.0}\n").listed
    (other,) = load(CONFIG, "system.wait_states=1").listed
    assert plain.id == spelt_out.id == "ba850ca54a50" != other.id


@pytest.mark.parametrize("line", ["baseline: portable", "baseline: {firmware: portable}"])
def test_a_named_baseline(load, line):
    assert column(load(CONFIG + line).points, "firmware") == ["portable", None]


@pytest.mark.parametrize(
    "typed",
    [
        CONFIG.replace("4096", "4k"),
        CONFIG.replace("4096", "4 KiB"),
        CONFIG.replace("4096", "4_096"),
        CONFIG.replace("4096", "0x1000"),
        CONFIG.replace("4096", "'4096'").replace("2}", '"2"}'),
        CONFIG.replace("sha3-256", "SHA3_256").replace("dma", "DMA"),
        CONFIG.replace("core: {rounds_per_cycle: 2}", "core.rounds_per_cycle: 2"),
        CONFIG.replace("- coupling: dma", "- <<: &shared {coupling: dma}"),
        CONFIG.replace("\n", "\r\n").encode("utf-8-sig"),
        CONFIG.encode("utf-16"),
        "x-size: &size 4.096e3\n" + CONFIG.replace("4096", "*size"),
    ],
)
def test_other_spellings_give_the_same_points(load, typed):
    assert load(typed).points == load(CONFIG).points


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONFIG.replace("dma", "dmma"), "c.yaml:5: coupling: 'dmma' is not valid. Did you mean 'dma'?"),
        (CONFIG.replace("256", "257"), "c.yaml:2: workload.algorithm: 'sha3-257' is not valid. Did"),
        (CONFIG.replace("2}", "7}"), "c.yaml:6: core.rounds_per_cycle: '7' is not valid. Did you mean '6'?"),
        (CONFIG.replace("rounds", "round"), "c.yaml:6: core.round_per_cycle: unknown key. Did you mean 'core.rounds_per_cycle'?"),
        (CONFIG.replace("designs", "desings"), "c.yaml:4: desings: unknown key. Did you mean 'designs'?"),
        (CONFIG + "    wait_states: 1", "c.yaml:7: wait_states: unknown key. Did you mean 'system.wait_states'?"),
        (CONFIG.replace("dma", "tight"), "c.yaml:6: core.rounds_per_cycle: applies to none"),
        (CONFIG.replace("4096", "4096\n  output_bytes: 8"), "c.yaml:4: workload.output_bytes: applies to none of these designs. It is for shake128"),
        (CONFIG.replace("4096", "-1"), "c.yaml:3: workload.bytes: '-1' is out of range"),
        (CONFIG.replace("4096", "17 MiB"), "c.yaml:3: workload.bytes: '17 MiB' is out of range"),
        (CONFIG.replace("4096", "1.5"), "c.yaml:3: workload.bytes: '1.5' is not a whole number"),
        (CONFIG.replace("4096", "many"), "c.yaml:3: workload.bytes: 'many' is not a size"),
        (CONFIG.replace("4096", "[]"), "c.yaml:3: workload.bytes: the list is empty"),
        (CONFIG.replace("4096", ""), "c.yaml:3: workload.bytes: the value is missing"),
        (CONFIG.replace("4096", "1\n  bytes: 2"), "c.yaml:4: bytes: already given at c.yaml:3"),
        (CONFIG.replace("  bytes", "\tbytes"), "c.yaml:3: YAML does not allow a tab"),
        (CONFIG.replace("  bytes: 4096\n", ""), "c.yaml:2: workload.bytes is missing"),
        (CONFIG.replace("sha3-256", "keccak-f1600"), "c.yaml:3: workload.bytes: keccak-f1600 takes exactly 200"),
        (CONFIG.replace("2}", "2, algorithms: [shake128]}"), "c.yaml:6: core.algorithms: must include"),
        (CONFIG + "  - core: {offload: sponge}", "c.yaml:7: coupling is missing"),
        (CONFIG + "    workload: {bytes: 1}", "c.yaml:7: workload.bytes: belongs at the top level"),
        (CONFIG + "system: {clock_mhz: 0}", "c.yaml:7: system.clock_mhz: '0' is out of range"),
        (CONFIG + "system: &loop {a: *loop}", "c.yaml:7: *loop is inside its own anchor"),
        (CONFIG + "system: {a: {b: {c: 1}}}", "c.yaml:7: system.a.b.c: unknown key"),
        (CONFIG + "x-0: &a0 [1, 1, 1]\n" + "".join(f"x-{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)), "c.yaml:11: more than 5,000 keys and values"),
        (CONFIG + "x-: " + "[" * 9999, "c.yaml:7: nested more than 12 deep"),
        (CONFIG + "#" * 300_000, "larger than the limit of 256 KiB"),
        (CONFIG + "search: {strategy: nsga2}", "c.yaml:7: search.strategy: needs search.budget"),
        (CONFIG + "name: ../up", "c.yaml:7: name: must be short text"),
        (CONFIG + "limits: {cycles: [1, 2]}", "c.yaml:7: limits.cycles: takes one value"),
        (CONFIG.replace("4096", f"{[*range(400)]}") + f"system: {{wait_states: {[*range(256)]}}}", "more than 100,000 points"),
        (CONFIG + "objectives: [lut]", "c.yaml:7: objectives: 'lut' is no metric. Did you mean 'luts'?"),
        (CONFIG + "constraints: {luts: 5000}", "c.yaml:7: constraints.luts: write luts: {max: N}"),
        (CONFIG + "constraints: {fmax_mhz: {min: 5}}", "fmax_mhz needs synthesis.place_and_route"),
        (CONFIG + "synthesis: {place_and_route: true}", "It is for synthesis.target ecp5"),
        (CONFIG + "synthesis: {target: asic, liberty: no.lib}", "c.yaml:7: synthesis.liberty: cannot read no.lib"),
        ("", "c.yaml: the file is empty"),
        ("- 1", "c.yaml:1: a config must be `key: value` lines"),
        (b"a: 1\nb: \xff", "c.yaml:2: not UTF-8"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) and "\n" not in value else "",
)  # fmt: skip
def test_a_bad_config_is_refused_with_its_place(load, text, message):
    with pytest.raises(UsageError) as refusal:
        load(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("wait_states", "write KEY=VALUE"),
        ("system.wait_state=1", "Did you mean 'system.wait_states'?"),
        ("firmware=tuned", "--set: firmware: applies to none"),
    ],
)
def test_a_bad_override_is_refused(load, assignment, message):
    with pytest.raises(UsageError) as refusal:
        load(CONFIG, assignment)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("in_file", "option", "sizes", "said"),
    [
        ("1", "4,096", ["4 KiB"], ""),
        ("1", "1,048,576 B", ["1 MiB"], ""),
        ("[4,096]", None, ["4 KiB"], ""),
        ("1", "200,4096", ["200 B", "4 KiB"], ""),
        ("1", "[16,384]", ["16 B", "384 B"], ""),
        ("1", "16,384", ["16 B", "384 B"], "is read as a list of 2 values. Write 16384 for one"),
        (
            "[200, 4,096]",
            None,
            [],
            "c.yaml:1: workload.bytes: '096' looks like the end of a number",
        ),
    ],
)
def test_thousands_are_not_taken_for_a_list(cli, in_file, option, sizes, said):
    Path("c.yaml").write_text(
        f"workload: {{algorithm: sha-256, bytes: {in_file}}}\ndesigns: {{coupling: software}}"
    )
    options = [f"--set=workload.bytes={option}"] if option else []
    finished = cli("sweep", "c.yaml", "--dry-run", "--set=limits.cycles=900,500", *options)
    assert re.findall(r"sha-256, (\d+ \w+)", finished.out) == sizes
    assert said in finished.err if said else not finished.err
