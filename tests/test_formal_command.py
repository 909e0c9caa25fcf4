"""`verify --only formal`, as a user runs it."""

import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest
from vcd.reader import TokenKind, tokenize

from tb.runs import full

REPORT = Path("reports/verify-crc-32")
FORMAL = ("verify", "crc-32", "--config", "own-stream-core.yaml", "--only", "formal")
SOURCE = Path("own-stream-core/crc32.sv")
O_VALID = "busy && bytes_left == 0;"


@pytest.fixture
def verify(cli):
    """Proves the example's core, after replacing each text by the one that follows it."""

    def run(*edits, options=()):
        if not SOURCE.exists():
            assert cli("init", "own-stream-core").status == 0
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert SOURCE.read_text().count(old) == 1
            SOURCE.write_text(SOURCE.read_text().replace(old, new))
        return cli(*FORMAL, "--set", "core.BYTES_PER_CYCLE=1", *options)

    return run


def outcomes():
    """The kind of each case in the JUnit file, by its rule."""
    found = {}
    for case in ElementTree.parse(REPORT / "junit.xml").iter("testcase"):
        kind = case[0].text if case[0].tag == "system-out" else case[0].tag
        found.setdefault(kind, []).append(case.get("name").partition(": ")[2].partition(" (")[0])
    return found


def waves(path):
    """Each signal's value in each cycle."""
    codes, scopes, now, cycles = {}, [], {}, []
    with path.open("rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.SCOPE:
                scopes.append(token.scope.ident)
            elif token.kind is TokenKind.UPSCOPE:
                scopes.pop()
            elif token.kind is TokenKind.VAR:
                codes[".".join([*scopes[1:], token.var.reference])] = token.var.id_code
            elif token.kind is TokenKind.CHANGE_VECTOR:
                now[token.vector_change.id_code] = token.vector_change.value
            elif token.kind is TokenKind.CHANGE_SCALAR and token.scalar_change.value == "0":
                cycles.append({name: now.get(code) for name, code in codes.items()})
    return cycles


def test_a_users_core_is_proved(verify):
    finished = verify()
    assert finished.status == 0, finished.out
    assert "proved  streams: 6 rules proved, 3 witnesses reached" in finished.out
    found = outcomes()
    assert set(found) == {"proved", "reached", "skipped"}
    assert "constant-time" in found["proved"]
    assert "stream.drained on o" in found["skipped"]
    page = (REPORT / "index.html").read_text()
    assert all(words in page for words in ("not attempted", "stream.valid-holds on cmd"))


def test_a_failure_names_its_rule_and_cycle_and_leaves_a_trace(cli, verify):
    finished = verify("busy <= !o_ready;", "busy <= 0;")
    assert finished.status == 1
    assert outcomes()["failure"] == ["stream.valid-holds on o"]
    line = next(each for each in finished.out.splitlines() if "stream.valid-holds on o" in each)
    cycle, trace = line.partition("broken in cycle ")[2].split("; trace: ")
    *_, before, last = waves(Path(trace))
    assert last["cycle"] == int(cycle)
    assert (before["design.o__valid"], before["design.o__ready"]) == (1, 0)
    assert (last["design.o__valid"], last["design.rst"]) == (0, 0)
    assert f'href="logs/{Path(trace).name}"' in (REPORT / "index.html").read_text()

    replay = finished.out.partition("replay: ")[2].splitlines()[0]
    assert line in cli(*shlex.split(replay)[1:]).out
    assert verify("      busy <= 0;", "      busy <= !o_ready;").status == 0
    assert not Path(trace).exists()


def test_a_leak_is_shown_as_two_runs(verify):
    finished = verify(O_VALID, "busy && bytes_left == 0 && remainder[3:0] != 0;")
    assert (finished.status, outcomes()["failure"]) == (1, ["constant-time"])
    cycles = waves(next(REPORT.glob("logs/*constant-time.vcd")))

    def differs(port):
        return [each[f"first_run.{port}"] != each[f"second_run.{port}"] for each in cycles]

    assert differs("o__valid")[-1]
    assert any(differs("i__payload"))
    assert not any(differs("cmd__payload") + differs("i__valid") + differs("o__ready"))


def test_a_register_that_lacks_its_reset_fails(verify):
    finished = verify("if (!rst_n) busy <= 0;", "if (!rst_n && !o_valid) busy <= 0;")
    assert (finished.status, outcomes()["failure"]) == (1, ["command-first"])


def test_a_bug_too_deep_to_find_is_undecided_and_not_proved(verify):
    counter = "logic [47:0] age;\nalways_ff @(posedge clk) age <= rst_n ? age * 5 + 1 : 0;\n"
    finished = verify(
        "  logic busy;",
        f"{counter}logic busy;",
        O_VALID,
        "busy && bytes_left == 0 && age != 48'h1234_5678_9abc;",
        options=["--proof-seconds", 2],
    )
    assert finished.status == 3
    assert "UNDECIDED" in finished.out
    assert "All checks passed" not in finished.out
    assert "stream.valid-holds on o" in outcomes()["error"]
    assert ElementTree.parse(REPORT / "junit.xml").find("testsuite").get("errors") != "0"
    page = (REPORT / "index.html").read_text()
    assert "1 undecided" in page
    assert 'class="tag undecided"' in page


def test_an_x_is_any_value(verify):
    finished = verify("o_payload = ~remainder;", "o_payload = {1'bx, ~remainder[30:0]};")
    assert (finished.status, outcomes()["failure"]) == (1, ["stream.payload-holds on o"])


def test_an_asynchronous_reset_is_proved(verify):
    edges = "always_ff @(posedge clk or negedge rst_n) if (!rst_n) busy <= 0; else begin"
    finished = verify("    if (!rst_n) busy <= 0;", "", "always_ff @(posedge clk) begin", edges)
    assert finished.status == 0, finished.out


def test_a_gated_clock_is_undecided(verify):
    gate = "wire gated = clk & (cmd_valid | busy | !rst_n);\nalways_ff @(posedge gated)"
    finished = verify("always_ff @(posedge clk)", gate)
    assert (finished.status, outcomes()) == (3, {"error": ["every rule"]})
    assert "gated clock" in finished.out


def test_a_coupling_is_proved_with_the_bridges_of_its_bus(verify):
    finished = verify(options=["--coupling", "mmio", "--set", "system.bus=apb"])
    assert finished.status == 0, finished.out
    assert {"OBI R-5 on data", "APB answer on registers"} <= set(outcomes()["proved"])


def test_a_trace_that_is_not_ours_stays(verify):
    theirs = REPORT / "logs" / "core-formal-streams.mine.vcd"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    assert (verify().status, theirs.read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--proof-seconds 5", "needs --only formal"),
        ("--only formal --waves w.vcd", "takes no --waves"),
        ("--only formal --coupling dma --netlist", "takes no --netlist"),
        ("--only formal --coupling software", "does not apply to software"),
    ],
)
def test_wrong_options_are_refused(cli, options, message):
    finished = cli("verify", "sha3-256", *options.split())
    assert finished.status == 2
    assert message in finished.err


@pytest.mark.parametrize(
    ("example", "algorithm", "options", "parts"),
    [
        full("own-block-cipher", "aes-128-ctr", "--set core.name=plain", ["streams"]),
        full(
            "own-stream-core",
            "crc-32",
            "--coupling rocc --set core.BYTES_PER_CYCLE=4",
            ["subsystem", "bundle", "bundle-xif"],
        ),
    ],
)
def test_the_examples_are_proved(cli, example, algorithm, options, parts):
    assert cli("init", example).status == 0
    config = ("--config", f"{example}.yaml")
    finished = cli("verify", algorithm, *config, "--only", "formal", *options.split())
    assert finished.status == 0, finished.out
    assert all(f"proved  {part}: " in finished.out for part in parts)
