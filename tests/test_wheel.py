"""The wheel works by itself, far from the checkout."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
TWO_POINTS = """\
workload: {algorithm: sha3-256, bytes: 64}
designs:
  - {coupling: tight, firmware: [portable, tuned]}
baseline: {coupling: tight, firmware: portable}
"""


def test_init_and_sweep_from_an_installed_wheel(tmp_path, cache):
    home = tmp_path / "my projéct"
    home.mkdir()
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command):
        finished = subprocess.run(command, cwd=home, env=env, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    # By way of the source distribution, so that a file missing from either is noticed.
    run(sys.executable, "-m", "build", "--outdir", "dist", CHECKOUT)
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/python", "-m", "pip", "install", "--no-compile", *home.glob("dist/*.whl"))

    run("venv/bin/cryptodse", "init", "keccak")
    assert run("venv/bin/cryptodse", "sweep", "keccak.yaml", "--dry-run").count("sha3-384") == 20
    # The wheel's files hash as the checkout's do; only a cache of its own shows that they build.
    env["CRYPTODSE_CACHE"] = str(home / "the cache")
    (home / "two.yaml").write_text(TWO_POINTS)
    run("venv/bin/cryptodse", "sweep", "two.yaml", "--set", "synthesis.target=none")

    portable, tuned = json.loads((home / "reports/two/results.json").read_text())["points"]
    assert tuned["metrics"]["cycles"] < portable["metrics"]["cycles"]
    assert "Plotly" in (home / "reports/two/index.html").read_text()


def test_every_file_of_rtl_is_shipped():
    root = Path(__file__).parent.parent
    settings = tomllib.loads((root / "pyproject.toml").read_text())
    shipped = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    written = {f"rtl/{path.name}" for path in (root / "rtl").iterdir() if path.is_file()}
    assert written == {name for name in shipped if name.startswith("rtl/")}
