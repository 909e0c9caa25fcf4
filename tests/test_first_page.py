"""A sweep shows its cycles while synthesis goes on."""

from pathlib import Path

import pytest

from cryptodse import load_results
from cryptodse.report import files
from cryptodse.resources import CONFIGS
from cryptodse.stages import scheduler
from cryptodse.stages.cache import Cache

SWEEP = ("sweep", CONFIGS / "keccak.yaml", "--set=coupling=dma", "--out=r")


@pytest.fixture
def pages_before_the_end(monkeypatch):
    """Each synthesis seems not to be cached, until it is started."""
    pages, asked = [], set()
    load, write_results = Cache.load, files.write_results

    def load_late(cache, entry):
        is_first_time = entry not in asked
        asked.add(entry)
        return None if is_first_time and entry.parent.name == "synthesis" else load(cache, entry)

    def keep_page(folder, *arguments):
        pages.append((folder / "index.html").read_text())
        asked.clear()
        return write_results(folder, *arguments)

    monkeypatch.setattr(Cache, "load", load_late)
    monkeypatch.setattr(files, "write_results", keep_page)
    monkeypatch.setattr(scheduler, "_WORTH_A_MILESTONE_SECONDS", 0)
    return pages


def test_the_cycles_come_first_with_no_area_and_spare_earlier_results(cli, pages_before_the_end):
    finished = cli(*SWEEP)
    final = Path("r/index.html").read_text()
    (first,) = pages_before_the_end
    for point in load_results("r").points:
        assert f" {point.metrics.cycles:,} " in finished.err
        assert f'"cycles":{point.metrics.cycles},' in first
    assert ("Cycles only, so far" in first, "Cycles only, so far" in final) == (True, False)
    assert ('"system_luts"' in first, '"system_luts"' in final) == (False, True)
    assert "LUTs" not in finished.err

    assert "The cycles are known" in cli(*SWEEP).err
    assert pages_before_the_end[1] == final
