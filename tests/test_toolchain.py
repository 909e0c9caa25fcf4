import asyncio
import errno
import fcntl
import json
import os
import re
import tarfile
import threading
import time

import pytest

from cryptodse.cpus.cv32e40x.fixes import fix_write_back
from cryptodse.errors import StageError, UsageError
from cryptodse.resources import CONFIGS
from cryptodse.toolchain import fetch, tools


@pytest.fixture
def no_tools(tmp_path, monkeypatch):
    monkeypatch.setenv("CRYPTODSE_TOOLS", str(tmp_path / "tools"))
    for need in tools.REQUIREMENTS:
        monkeypatch.delenv(need.variable, raising=False)


def program(path, banner):
    path.write_text(f"#!/bin/sh\necho '{banner}'\n")
    path.chmod(0o755)
    return str(path)


def test_an_interrupted_fetch_does_not_count_and_leaves_nothing(no_tools, monkeypatch):
    def interrupted():
        (fetch.prefix() / "half").mkdir(parents=True)
        raise KeyboardInterrupt

    monkeypatch.setattr(fetch, "_install", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fetch.fetch()
    assert not fetch.is_fetched()

    monkeypatch.setattr(fetch, "_install", lambda: fetch.prefix().mkdir())
    fetch.fetch()
    assert fetch.is_fetched()
    assert not (fetch.prefix() / "half").exists()


def test_concurrent_fetches_install_once(no_tools, monkeypatch):
    installs = []

    def install():
        installs.append(1)
        time.sleep(0.3)
        fetch.prefix().mkdir()

    monkeypatch.setattr(fetch, "_install", install)
    threads = [threading.Thread(target=fetch.fetch) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert installs == [1]
    assert fetch.is_fetched()


def test_a_failed_fetch_says_what_to_do(no_tools, monkeypatch):
    async def offline():
        raise RuntimeError("no route")

    monkeypatch.setattr(fetch, "_solve_and_install", offline)
    with pytest.raises(UsageError, match=r"cannot fetch the tools into .*: no route"):
        fetch.fetch()


def test_the_tools_are_fetched_inside_a_running_event_loop(no_tools, monkeypatch):
    async def install():
        await asyncio.sleep(0)
        fetch.prefix().mkdir()

    async def as_in_a_notebook():
        fetch.fetch()

    monkeypatch.setattr(fetch, "_solve_and_install", install)
    asyncio.run(as_in_a_notebook())
    assert fetch.is_fetched()


def test_the_tools_come_from_a_sites_mirror(no_tools, monkeypatch, tmp_path):
    index = {"name": "tool", "version": "1", "build": "0", "build_number": 0, "subdir": "noarch"}
    files = {"info/index.json": json.dumps(index), "info/files": "bin/tool", "bin/tool": "mirrored"}
    (noarch := tmp_path / "our mirror" / "noarch").mkdir(parents=True)
    with tarfile.open(noarch / "tool-1-0.tar.bz2", "w:bz2") as package:
        for name, text in files.items():
            (tmp_path / "member").write_text(text)
            package.add(tmp_path / "member", name)
    (noarch / "repodata.json").write_text(json.dumps({"packages": {"tool-1-0.tar.bz2": index}}))
    monkeypatch.setattr(fetch, "PINNED", ("tool=1",))
    monkeypatch.setenv("CRYPTODSE_CONDA_MIRROR", str(noarch / "typo"))
    with pytest.raises(UsageError, match="typo is neither a URL nor a folder"):
        fetch.fetch()
    monkeypatch.setenv("CRYPTODSE_CONDA_MIRROR", str(noarch.parent))
    fetch.fetch()
    assert (fetch.prefix() / "bin" / "tool").read_text() == "mirrored"


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_is_named(cache, cli, monkeypatch, tmp_path, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)
    sweep = "sweep", CONFIGS / "sha2.yaml"
    for command in (sweep, ("cache", "prune"), ("doctor",)):
        finished = cli(*command)
        assert re.search("cannot lock files .* with CRYPTODSE_CACHE", finished.out + finished.err)
    monkeypatch.setenv("CRYPTODSE_TOOLS", str(tmp_path))
    assert re.search("cannot lock files .* with CRYPTODSE_TOOLS", cli(*sweep).err)


def test_own_tools_need_no_fetch_and_are_recorded(cache, no_tools, monkeypatch, tmp_path):
    for need in tools.REQUIREMENTS:
        monkeypatch.setenv(need.variable, str(getattr(cache.tools, need.name).path))
    monkeypatch.setenv("CRYPTODSE_YOSYS", program(tmp_path / "yosys", "Yosys 0.99+7 (git)"))
    assert tools.ensure_toolchain().versions()["yosys"] == "0.99+7"
    assert not fetch.prefix().exists()


@pytest.mark.parametrize(
    ("banner", "message"),
    [
        ("Verilator 5.006 2023", "5.006, but 5.036 or newer is needed"),
        ("Icarus", "is not verilator"),
    ],
)
def test_a_wrong_tool_is_refused(no_tools, monkeypatch, tmp_path, cli, banner, message):
    monkeypatch.setenv("CRYPTODSE_VERILATOR", program(tmp_path / "verilator", banner))
    with pytest.raises(UsageError, match=message):
        tools.ensure_toolchain()
    doctor = cli("doctor")
    assert doctor.status == 1
    assert message in doctor.out


def test_doctor_shows_what_is_in_use(cache, cli):
    doctor = cli("doctor")
    assert doctor.status == 0
    assert f"{cache.tools.yosys.version}  {cache.tools.yosys.path}" in doctor.out


def test_doctor_shows_what_is_missing_and_fetches_nothing(no_tools, monkeypatch, cli):
    monkeypatch.delenv("LIBPYTHON_LOC", raising=False)
    monkeypatch.setattr(tools.find_libpython, "find_libpython", lambda: None)
    doctor = cli("doctor")
    assert doctor.status == 1
    assert "cocotb needs Python's shared library" in doctor.out
    assert doctor.out.count("missing") == len(tools.REQUIREMENTS)
    assert not fetch.prefix().exists()


def test_the_cpu_fix_refuses_a_source_it_does_not_know():
    with pytest.raises(StageError, match="not the file that the write-back fix was made for"):
        fix_write_back(b"module other; endmodule")
