"""The pages' texts, tables and controls, in a browser."""

import json
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.made_up import HOSTILE, point, save
from tests.pages import ROWS, boxes, names_in, plotted, resize, row_ids


def test_the_values_shown_are_those_of_the_results(keccak):
    page, points = keccak
    page.check("#every-workload")
    cells = page.eval_on_selector_all(
        f"{ROWS} td[data-metric]",
        "cells => cells.map(c => [c.parentNode.dataset.id, c.dataset.metric, c.textContent])",
    )
    assert {name for name, _, _ in cells} == set(points)
    for name, metric, text in cells:
        value = points[name]["metrics"][metric]
        shown = None if text == "-" else float(text.replace(",", ""))
        assert shown == (pytest.approx(value, rel=0.005) if isinstance(value, float) else value)

    rates = ["kbps_per_lut", "kbps_per_system_lut"]
    for figure, axis, metrics in [
        ("trade-off", "x", ["luts"] * 5),
        ("trade-off", "y", ["cycles"] * 5),
        ("payload", "y", ["throughput_mbps"] * 10),
        ("per-area", "x", [clock + rate for rate in rates for clock in ("", "max_clock_")]),
        ("area-parts", "x", ["core_luts", "coupling_luts", "luts"]),
    ]:
        traces = [trace for trace in plotted(page, figure) if "customdata" in trace]
        for trace, metric in zip(traces, metrics, strict=True):
            assert trace[axis] == [points[name]["metrics"][metric] for name in trace["customdata"]]

    last = row_ids(page)[-1]
    page.locator(ROWS).last.click()
    detail = page.inner_text("#detail")
    assert all(text in detail for text in (last, points[last]["command"], "Passed", "yosys 0.69"))


def test_filters_sorting_axes_and_download(keccak):
    page, points = keccak
    page.check("[data-key=coupling] [value=dma]")
    page.check("[data-key=coupling] [value=software]")
    page.check("[data-key='workload.bytes'] [value='4096']")
    kept = [
        name
        for name, each in points.items()
        if each["params"]["coupling"] in ("dma", "software")
        and each["params"]["workload.bytes"] == 4096
    ]
    assert row_ids(page) == kept
    drawn = [name for trace in plotted(page, "trade-off") for name in trace.get("customdata", [])]
    assert drawn == kept
    assert "4 KiB" in page.inner_text("#choice")

    for reverse in (False, True):
        page.click("th[data-column=cycles] button")
        cycles = [points[name]["metrics"]["cycles"] for name in row_ids(page)]
        assert cycles == sorted(cycles, reverse=reverse)

    page.select_option("#x", "system_luts")
    page.select_option("#y", "throughput_mbps")
    areas = sorted(points[name]["metrics"]["system_luts"] for name in kept)
    assert plotted(page, "trade-off")[0]["x"] == areas[1:]  # the slower software is beaten
    with page.expect_download() as download:
        page.click("#figure-trade-off button")
    assert download.value.suggested_filename.startswith(
        "throughput-mb-s-against-system-lut6s-sha3-384-4-kib"
    )
    words = list(ElementTree.parse(download.value.path()).getroot().itertext())
    assert {"System LUT6s", "Throughput (Mb/s), log scale"} <= set(words)

    page.click("#reset")
    page.check("#every-workload")
    assert len(row_ids(page)) == len(points)


def test_a_thousand_points(cli, visit):
    points = [
        point(name, 100 + 7919 * n % 5000, 104729 * n % 9000, size, {"core.n": n})
        for name in ("mmio", "dma")
        for size in (64, 4096)
        for n in range(250)
    ]
    cli("report", save("r", *points))
    page = visit("r/index.html")
    assert len(row_ids(page)) == 500
    page.check("#every-workload")
    assert len(row_ids(page)) == 1000
    assert len(plotted(page, "per-area")[0]["x"]) < 20
    assert len(plotted(page, "payload")) < 20
    page.select_option("[data-key='core.n'] select", "7")
    assert len(row_ids(page)) == 4


@pytest.mark.parametrize("command", ["report", "compare"])
def test_text_stays_text(cli, visit, command):
    failed = point("bad", None, 7, status="failed", error=HOSTILE, log="javascript:alert(1)")
    named = point(HOSTILE, 10, 10, params={HOSTILE: HOSTILE}, command=HOSTILE)
    save("<i>", named, failed, name=HOSTILE, tools={HOSTILE: HOSTILE})
    cli(command, "<i>", *["<i>", "--out", "<i>/index.html"] * (command == "compare"))
    page = visit("<i>/index.html")
    assert page.locator("body img, body i, a[href^=javascript]").count() == 0
    assert HOSTILE in page.inner_text("#failures" if command == "report" else ".ratios")
    assert ("<img src=x" if command == "report" else "<i>") in page.text_content("#charts")


def test_the_comparison(cli, visit):
    a = save("a", point("dma", 200, 4000), point("mmio", 300, 3000), point("tight", 900, 100))
    b = save("b", point("dma", 250, 4000), point("mmio", 150, 3000), tools={"yosys": "10"})
    cli("compare", a, b, "--out", "diff.html")
    page = visit("diff.html")
    ratios = page.locator("td[data-metric=cycles]")
    first = page.locator(".changes p").first.inner_text()
    assert first.startswith("mmio") and first.endswith("Cycles from 300 to 150 (0.500x, better)")
    assert [text.split()[1] for text in ratios.all_inner_texts()] == ["0.500", "1.250"]
    for _ in range(2):
        page.click("th[data-column=cycles]")
    assert [text.split()[1] for text in ratios.all_inner_texts()] == ["1.250", "0.500"]
    fronts = [trace["y"] for trace in plotted(page, "fronts-1") if "lines" in trace["mode"]]
    assert fronts == [[900, 300, 200], [150]]
    assert sorted(names_in(page, "fronts-1")) == ["dma", "mmio", "mmio", "tight"]
    assert page.inner_text(".one-sided").startswith("tight")
    assert page.inner_text(".differences tbody").split() == ["yosys", "9.87", "10"]


def test_designs_that_break_a_constraint_are_marked_and_the_limit_is_drawn(keccak):
    page, points = keccak
    too_large = {
        name
        for name in row_ids(page)
        if points[name]["metrics"]["luts"] > 5000 or points[name]["metrics"]["code_bytes"] > 8192
    }
    marked = page.locator(ROWS, has_text="breaks a constraint")
    assert {row.get_attribute("data-id") for row in marked.all()} == too_large != set()
    assert "Of the designs that are allowed, it leads" in page.inner_text("#choice")
    marked.first.click()
    assert "It misses at most" in page.inner_text("#detail")
    shapes = page.eval_on_selector("#figure-trade-off .plot", "plot => plot.layout.shapes")
    assert [(each["x0"], each["x1"]) for each in shapes] == [(5000, 5000)]


def test_the_copied_command_reproduces_its_point(cli, keccak):
    page, points = keccak
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    picked = page.get_attribute("tr.picked", "data-id")
    page.click("#copy")
    page.wait_for_selector("#copy:text('Copied')")
    program, *arguments = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    assert (program, cli(*arguments, "--out", "again").status) == ("cryptodse", 0)
    again = {p["id"]: p for p in json.loads(Path("again/results.json").read_text())["points"]}
    for metric in ("cycles", "luts", "speedup"):
        assert again[picked]["metrics"][metric] == points[picked]["metrics"][metric]


def test_the_table_and_the_detail_follow_the_workload(keccak):
    page, points = keccak

    def sizes():
        return {points[name]["params"]["workload.bytes"] for name in row_ids(page)}

    assert sizes() == {200}
    page.locator(ROWS, has_text="tight tuned").click()
    page.select_option("#workload", index=1)
    assert sizes() == {4096}
    assert all(text in page.inner_text("#detail") for text in ("tight tuned", "4 KiB"))


def test_sorting_puts_the_best_first_and_keeps_the_focus(keccak):
    page, points = keccak
    page.focus("th[data-column=speedup] button")
    for reverse in (True, False):
        page.keyboard.press("Enter")
        gains = [points[name]["metrics"]["speedup"] for name in row_ids(page)]
        assert gains == sorted(gains, reverse=reverse)


def test_no_number_is_cut_through_its_digits(keccak):
    page, _ = keccak
    for width, fits in ((1280, True), (600, False)):
        resize(page, width)
        (frame,) = boxes(page, ".split > .scroll")
        legible = boxes(page, f"{ROWS} td[data-metric]:not(.cut)")
        assert max(cell["right"] - 6 for cell in legible) <= frame["right"]
        assert (page.locator("td.cut").count() == 0) == fits
    page.eval_on_selector(".split > .scroll", "table => table.scrollLeft = 9999")
    page.wait_for_selector(f"{ROWS} td:last-child:not(.cut)")


def view_of(page):
    page.wait_for_selector(".main-svg")
    controls = page.eval_on_selector_all(
        "select, input", "all => all.map(each => [each.value, each.checked])"
    )
    titles = page.locator(".gtitle, .gtitle-subtitle").all_text_contents()
    return controls, titles, row_ids(page), page.inner_text("#detail"), page.inner_text("thead")


def test_the_view_survives_a_reload_a_link_and_going_back(keccak):
    page, _ = keccak
    usual, address = view_of(page), page.url
    page.select_option("#workload", index=1)
    page.select_option("#y", "throughput_mbps")
    page.uncheck("#y-log")
    for coupling in ("dma", "mmio"):
        page.check(f"[data-key=coupling] [value={coupling}]")
    page.click("th[data-column=luts] button")
    page.locator(ROWS).first.click()
    chosen, link = view_of(page), page.url
    page.reload()
    assert view_of(page) == chosen != usual
    page.goto("about:blank")
    page.go_back()
    assert view_of(page) == chosen
    page.goto(f"{address}#workload=gone&x=constructor&only.coupling=gone&point=gone")
    page.wait_for_url(address)
    assert view_of(page) == usual
    page.goto(link)
    page.wait_for_selector("#choice:has-text('4 KiB')")
    assert view_of(page) == chosen
