"""`--from` finds a saved design and the user's files behind it."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

from tests.processes import points_in
from tests.test_c import write

PROGRAM = """\
#include "cdse_keccak.h"
#include "cdse_program.h"
#include "cdse_sha2.h"
int main(void) {
    uint8_t digest[32];
    cdse_hash(&cdse_sha3_256, "", 0, digest, 32), cdse_hash(&cdse_sha_256, digest, 32, digest, 32);
    cdse_output(digest, 32);
}"""
CONFIG = """\
workload: {program: {sources: main.c}, seeds: 2}
designs: [{engines: {sha2: {coupling: tight, firmware: portable}}}]
synthesis: {target: none}
"""


@pytest.fixture
def point(cli, cache, tmp_path):
    write({"project/main.c": PROGRAM, "project/c.yaml": CONFIG, "elsewhere/in": "abc"})
    os.chdir("project")
    assert cli("sweep", "c.yaml").status == 0
    os.chdir(tmp_path / "elsewhere")
    return points_in("../project/reports/c")[-1]["id"]


def forget_places(folder):
    """As the first release wrote its results."""
    path = Path(folder, "results.json")
    path.write_text(
        json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k != "files"})
    )


@pytest.mark.parametrize(
    ("move", "results"),
    [
        (lambda: None, "../project/reports/c"),
        (lambda: shutil.move("../project", "../moved"), "../moved/reports/c"),
        (lambda: shutil.move("../project/reports/c", "kept"), "kept/results.json"),
        (lambda: forget_places("../project/reports/c"), "../project/reports/c"),
    ],
    ids=["in place", "all moved", "results moved", "older results"],
)
def test_a_bundle_from_any_folder_and_after_a_move(cli, point, move, results):
    move()
    finished = cli("generate", "--from", results, "--point", point, "--out=ip")
    assert finished.status == 0, finished.err
    assert "sha256sig0" in Path("ip/README.md").read_text()


def test_a_programs_design_serves_one_algorithm_and_needs_no_config(cli, point):
    stored = "--from=../project/reports/c", f"--point={point}"
    assert "this program uses sha3-256, sha-256" in cli("verify", *stored).err
    Path("../project/c.yaml").unlink()
    assert "c.yaml, which is not there now: name it with --config" in cli("generate", *stored).err
    for name in ("sha-256", "sha3-256"):
        ran = json.loads(cli("run", name, *stored, "--input=in", "--json").out)
        assert ran["output"] == hashlib.new(name, b"abc").hexdigest()
    checked = cli("verify", "sha-256", *stored, "--only=constant-time")
    assert (checked.status, checked.out.split()[:3]) == (0, ["tight", "constant-time", "ok"])
