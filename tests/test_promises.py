"""The two promises: what worked with a release still works, and what it stored still opens.

Each folder in `releases/` holds a release's configs, results that it wrote, and its `surface.txt`.
Nothing in those folders is ever edited.
"""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import cryptodse
from tests.releases.surface import PARTS
from tests.test_own_cores import passes

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("releases/*/surface.txt"))
FIRST = next(release for release in RELEASES if release.name == "b33d727")
RESULTS = [path for release in RELEASES for path in sorted(release.glob("results/*.json"))]


def name_of(path):
    return path.stem


def lost(stored, found, place=""):
    """The places in `stored` whose values `found` lacks. It may have more."""
    if isinstance(stored, dict) and isinstance(found, dict):
        return [
            each for k, v in stored.items() for each in lost(v, found.get(k, ...), f"{place}.{k}")
        ]
    if isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        pairs = enumerate(zip(stored, found, strict=True))
        return [each for index, pair in pairs for each in lost(*pair, f"{place}[{index}]")]
    return [] if stored == found else [place]


@pytest.mark.parametrize("release", RELEASES, ids=name_of)
@pytest.mark.parametrize("part", PARTS)
def test_the_surface_has_only_grown(cache, release, part):
    lines = (release / "surface.txt").read_text().splitlines()
    promised = {line for line in lines if line.split()[0] == part}
    assert promised
    assert sorted(promised - set(PARTS[part](release))) == []


@pytest.mark.parametrize("path", RESULTS, ids=name_of)
def test_stored_results_open_whole(path):
    stored = json.loads(path.read_text())
    assert lost(stored, json.loads(cryptodse.load_results(path).to_json())) == []


def test_a_lost_field_is_noticed():
    assert lost({"a": [{"b": None, "c": 1}]}, {"a": [{"c": 2, "d": 3}]}) == [".a[0].b", ".a[0].c"]


@pytest.mark.parametrize("path", RESULTS, ids=name_of)
def test_stored_results_are_drawn_and_compared(cli, path):
    Path("old").mkdir()
    shutil.copy(path, "old/results.json")
    passes(cli("report", "old"))
    page = Path("old/index.html").read_text()
    assert all(point.id in page for point in cryptodse.load_results(path).points)
    passes(cli("compare", "old", "old", "--fail-on-regression=0"))


def test_a_stored_csv_file_is_known_as_ours_and_keeps_its_columns(cli):
    def columns():
        return Path("results.csv").read_text().splitlines()[0].split(",")

    for suffix in ("json", "csv"):
        shutil.copy(FIRST / f"results/whole-api.{suffix}", f"results.{suffix}")
    stored = columns()
    for _ in range(2):  # the second time, the file is today's
        passes(cli("report", "."))
    assert columns()[: len(stored)] == stored


@pytest.mark.parametrize("path", RESULTS, ids=name_of)
def test_a_stored_command_names_its_point(cli, monkeypatch, path):
    monkeypatch.chdir(path.parent.parent / "configs")
    for point in cryptodse.load_results(path).points:
        listing = cli(*shlex.split(point.command)[1:], "--dry-run")
        assert point.id in listing.out, listing.err


def test_a_program_for_the_first_releases_c_api_gives_the_same_output(cli):
    passes(cli("sweep", FIRST / "configs/whole-api.yaml", "--out=new"))
    (point,) = cryptodse.load_results("new").points
    assert point.checked_against == {"expected": 1}
    stored = FIRST / "results/whole-api.json"
    assert point.id == cryptodse.load_results(stored).points[0].id


@pytest.mark.full
@pytest.mark.parametrize("config", sorted(FIRST.glob("configs/own-*.yaml")), ids=name_of)
def test_the_first_releases_cores_and_drivers_still_run(cli, config):
    passes(cli("sweep", config, "--set=synthesis.target=none", "--out=new"))
