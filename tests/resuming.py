"""A plug-in that lets the long tests run in parts, and go on after an interruption."""

import hashlib
import zlib

import pytest

_DECISIVE = ("src", "rtl", "configs", "tb", "tests", "scripts", "reports/reference")


def pytest_addoption(parser):
    parser.addoption("--part", default="1/1", metavar="K/N", help="Run the Kth of N shares.")
    parser.addoption("--afresh", action="store_true", help="Also run what has passed before.")


def pytest_configure(config):
    part, _, parts = config.getoption("part").partition("/")
    if not (part.isdecimal() and parts.isdecimal() and 1 <= int(part) <= int(parts)):
        raise pytest.UsageError("--part takes K/N, with K from 1 to N")
    config.pluginmanager.register(Resuming(config, int(part), int(parts)))


def digest_of_code(root):
    digest = hashlib.sha256()
    paths = (path for folder in _DECISIVE for path in (root / folder).rglob("*"))
    for path in sorted([*paths, *root.glob("*.py"), *root.glob("*.toml")]):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(f"{path.relative_to(root)} {path.stat().st_size} ".encode())
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class Resuming:
    """Keeps a list of the tests that have passed on exactly this code."""

    def __init__(self, config, part, parts):
        self._config, self._part, self._parts = config, part, parts
        self._list = config.rootpath / ".nox" / "passed" / digest_of_code(config.rootpath)
        self._list.parent.mkdir(parents=True, exist_ok=True)
        self._list.touch()
        self._awaiting_teardown = set()

    def pytest_collection_modifyitems(self, items):
        def is_ours(item):
            return zlib.crc32(item.nodeid.encode()) % self._parts == self._part - 1

        self._config.hook.pytest_deselected(items=[each for each in items if not is_ours(each)])
        items[:] = filter(is_ours, items)
        passed = set(self._list.read_text().splitlines())
        for item in items:
            if item.nodeid in passed and not self._config.getoption("afresh"):
                item.add_marker(pytest.mark.skip("it has passed on this code"))

    def pytest_runtest_logreport(self, report):
        if hasattr(self._config, "workerinput"):  # the controller hears of it too
            return
        if report.failed:
            kept = (line for line in self._list.read_text().splitlines() if line != report.nodeid)
            self._list.write_text("".join(f"{line}\n" for line in kept))
        elif report.passed and report.when == "call":
            self._awaiting_teardown.add(report.nodeid)
        elif report.when == "teardown" and report.nodeid in self._awaiting_teardown:
            with self._list.open("a") as file:
                print(report.nodeid, file=file)
