"""`nox -s full` runs in parts, and goes on where it stopped."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
TESTS = """import pathlib, pytest
@pytest.mark.parametrize("n", range(8))
def test_it(n):
    assert n != 3 or pathlib.Path("mended").exists()
"""


def test_parts_cover_all_and_only_what_has_passed_on_this_code_is_spared(tmp_path):
    def run(*options):
        command = [sys.executable, "-m", "pytest", "-p", "tests.resuming", "-q", *options]
        env = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        said = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
        return {word: int(n) for n, word in re.findall(r"(\d+) (\w+)", said.splitlines()[-1])}

    (tmp_path / "test_some.py").write_text(TESTS)
    halves = run("--part=1/2"), run("--part=2/2")
    assert [sum(each[word] for each in halves) for word in ("passed", "deselected")] == [7, 8]
    (tmp_path / "mended").touch()
    assert run() == {"passed": 1, "skipped": 7}
    assert run("--afresh") == {"passed": 8}
    (tmp_path / "test_some.py").write_text(TESTS + "# edited\n")
    assert run() == {"passed": 8}
