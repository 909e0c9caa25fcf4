import gc
import os
import shutil
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import pytest

from cryptodse.errors import DiskFullError, StageError
from cryptodse.sim.cocotb_run import RESULTS_NAME, check_results
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import Milestone, Observer, Runner, Scheduler
from cryptodse.stages.stage import UNKEYED, Stage
from cryptodse.synth.cells import XILINX, total_costs
from cryptodse.toolchain.process import run_tool
from tests.processes import is_running, wait_until

NO_TOOLS = SimpleNamespace(banners=dict)


@dataclass(frozen=True)
class Shell(Stage):
    """Runs a script, and notes each run in `tally`. `label` is not part of the key."""

    kind = "shell"
    outputs = ("out",)

    tally: Path
    script: str
    after: tuple = field(default=(), metadata=UNKEYED)
    label: str = field(default="", metadata=UNKEYED)

    def needs(self):
        return self.after

    def run(self, tools, inputs, folder):
        with self.tally.open("a") as tally:
            print(self.script, file=tally)
        run_tool("sh", ["sh", "-c", self.script], folder)
        return {}


@pytest.fixture
def tally(tmp_path, monkeypatch):
    monkeypatch.setenv("CRYPTODSE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "tally"


def schedule(*goals):
    scheduler = Scheduler(Runner(Cache(NO_TOOLS), 2), goals, Observer())
    scheduler.run()
    return [scheduler.outcomes[goal] for goal in goals]


def runs(tally):
    return sorted(tally.read_text().splitlines())


def test_a_stage_runs_once_however_it_is_reached(tally):
    same = [Shell(tally, "echo 1 > out", label=label) for label in "ab"]
    schedule(*same)
    first, second = schedule(*same)
    assert runs(tally) == ["echo 1 > out"]
    assert first == second
    assert (first.folder / "out").read_text() == "1\n"


def test_a_stage_reruns_only_if_what_it_reads_has_changed(tally):
    for script in ("echo 1 > out", "echo  1 > out", "echo 2 > out"):
        schedule(Shell(tally, "true", after=(Shell(tally, script),)))
    assert runs(tally).count("true") == 2


class Reading(Shell):
    reads_user_files = True


def test_users_files_are_read_once_in_each_command_and_key_what_follows(tally, tmp_path):
    reading = Reading(tally, f"cp {tmp_path}/theirs out")
    for text in ("one", "one", "two"):
        (tmp_path / "theirs").write_text(text)
        cache = Cache(NO_TOOLS)
        assert (cache.get(reading).folder / "out").read_text() == text
        cache.get(Shell(tally, "true", after=(reading,)))
    assert runs(tally) == [reading.script] * 3 + ["true"] * 2


def test_a_failure_stops_only_what_depends_on_it_and_is_not_cached(tally):
    bad = Shell(tally, "echo error: no luck; exit 3")
    goals = Shell(tally, "echo never", after=(bad,)), Shell(tally, "true")
    schedule(*goals)
    failure, success = schedule(*goals)
    assert str(failure) == "sh failed: error: no luck"
    assert "no luck" in failure.log.read_text()
    assert success.facts == {}
    assert runs(tally) == [bad.script, bad.script, "true"]


@pytest.mark.parametrize("name", ["out", "record.json"])
@pytest.mark.parametrize("damage", [lambda old: old[:2], lambda old: bytes(len(old))])
def test_a_truncated_or_zeroed_entry_is_made_again(tally, name, damage):
    stage = Shell(tally, "echo 123 > out")
    (artifact,) = schedule(stage)
    (artifact.folder / name).write_bytes(damage((artifact.folder / name).read_bytes()))
    assert schedule(stage) == [artifact]
    assert (artifact.folder / "out").read_text() == "123\n"


def test_two_sweeps_share_one_run_of_a_stage(tally):
    stage = Shell(tally, "sleep 0.5")
    threads = [threading.Thread(target=schedule, args=(stage,)) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert runs(tally) == ["sleep 0.5"]


def test_a_killed_tool_gets_one_more_try_with_the_machine_to_itself(tally, tmp_path):
    busy, seen = tmp_path / "busy", tmp_path / "seen"
    neighbour = Shell(tally, f"touch {busy}; until [ -e {seen} ]; do sleep .02; done; rm {busy}")
    wait = f"[ -e {seen} ] || until [ -e {busy} ]; do sleep .02; done"
    hungry = Shell(tally, f"{wait}; if [ -e {busy} ]; then touch {seen}; kill -9 $$; fi")
    _, fed, hopeless = schedule(neighbour, hungry, Shell(tally, "kill -9 $$"))
    assert fed.facts == {}
    assert str(hopeless) == "sh was killed, probably for lack of memory"
    assert [runs(tally).count(script) for script in (hungry.script, "kill -9 $$")] == [2, 2]


def test_what_a_tool_wrote_to_a_full_disk_is_not_kept(tally, monkeypatch):
    stage = Shell(tally, "echo 123 > out")
    with monkeypatch.context() as full:
        full.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        with pytest.raises(DiskFullError, match="cryptodse cache prune"):
            schedule(stage)
    schedule(stage)
    assert len(runs(tally)) == 2


def test_the_cache_is_shown_and_pruned(tally, cli, tmp_path):
    old = schedule(*(Shell(tally, script) for script in ("echo 1 >out", "true", "false")))[0]
    os.utime(old.folder / "record.json", (0, 0))
    (theirs := tmp_path / "cache" / "shell" / "notes.txt").touch()
    assert "shell       2 entries" in cli("cache").out
    in_use = Cache(NO_TOOLS)
    assert "another cryptodse is using" in cli("cache", "prune").err
    del in_use
    gc.collect()
    assert "Removed 2 entries" in cli("cache", "prune").out  # the old one, and the failure
    assert "Removed 0 entries" in cli("cache", "prune", "--max-size", "1 MiB").out
    assert "Removed 1 entry" in cli("cache", "prune", "--all").out
    assert list(theirs.parent.iterdir()) == [theirs]


def test_an_interrupt_kills_the_tools_and_keeps_finished_work(tally, tmp_path):
    pid_file = tmp_path / "pid"
    quick = Shell(tally, "true")
    slow = Shell(tally, f"sleep 600 & echo $! > {pid_file}; wait", after=(quick,))

    class Interrupter(Observer):
        def started(self, stage):
            if stage.label:
                while not pid_file.exists() or not pid_file.read_text():
                    time.sleep(0.01)
                raise KeyboardInterrupt

    goals = [slow, Shell(tally, ":", (quick,), "last")]
    with pytest.raises(KeyboardInterrupt):
        Scheduler(Runner(Cache(NO_TOOLS), 2), goals, Interrupter()).run()
    wait_until(lambda: not is_running(int(pid_file.read_text())))
    schedule(quick)
    assert runs(tally).count("true") == 1


def test_a_time_limit_stops_a_tool(tmp_path):
    with pytest.raises(StageError, match=r"exceeded its time limit of 0\.1 s"):
        run_tool("sleep", ["sleep", "600"], tmp_path, seconds=0.1)


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ("", "ran no test"),
        ("<testcase><skipped/></testcase>", "ran no test"),
        ('<testcase name="t"><failure message="bad"/></testcase>', "t failed: bad"),
        ("<testcase", "ended without results"),
    ],
)
def test_a_simulation_passes_only_if_a_test_did(tmp_path, cases, message):
    (tmp_path / RESULTS_NAME).write_text(f"<testsuites>{cases}</testsuites>")
    with pytest.raises(StageError, match=message):
        check_results(tmp_path)


def test_memories_count_as_the_luts_they_occupy_and_unknown_cells_fail():
    counts = {"LUT6": 10, "LUT2": 1, "RAM32M16": 2, "SRL16E": 3, "INV": 4, "FDRE": 5, "MUXF7": 6}
    costs = {"luts": 30, "ffs": 5, "inverters": 4, "memory_bits": 1072}
    assert total_costs(XILINX, counts) == costs
    with pytest.raises(StageError, match="unknown area: LDCE"):
        total_costs(XILINX, {"LDCE": 1})


class SlowShell(Shell):
    typical_seconds = 60


def test_a_milestone_goes_first_and_is_reported_only_if_much_is_left(tally):
    quick, slow = Shell(tally, "echo quick > out"), SlowShell(tally, "echo slow > out")
    seen = []

    def run():
        milestone = Milestone([quick], lambda: seen.append([*scheduler.outcomes]))
        scheduler = Scheduler(Runner(Cache(NO_TOOLS), 1), [slow, quick], Observer(), milestone)
        scheduler.run()

    run()
    assert (tally.read_text().split()[1], seen) == ("quick", [[quick]])
    run()  # all is cached now
    assert len(seen) == 1
