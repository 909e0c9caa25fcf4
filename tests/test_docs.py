"""The manual's figures are those of the reference results, and its links lead somewhere."""

import re

import pytest

from cryptodse.registry import METRICS
from scripts.figure_blocks import BLOCKS, ROOT
from scripts.figures import blocks_in, pages, with_current_figures


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)
def test_the_figures_are_current(page):
    assert page.read_text() == with_current_figures(page.read_text()), "run scripts.figures"


def test_each_block_of_figures_stands_once():
    shown = [name for page in pages() for name in blocks_in(page.read_text())]
    assert sorted(shown) == sorted(BLOCKS)


def test_a_stale_figure_is_rewritten():
    readme = (ROOT / "README.md").read_text()
    stale = readme.replace("| `dma` | ", "| `dma` | 1")
    assert stale != readme == with_current_figures(stale)


def test_every_metric_is_defined():
    defined = (ROOT / "docs" / "results.md").read_text()
    assert [name for name in METRICS if f"`{name}`" not in defined] == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"
