"""The pages, in headless Chromium."""

import json
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from tests.made_up import HOSTILE, point, save
from tests.test_choice import WITH_BLOCKS

REFERENCE = Path(__file__).parent.parent / "reports" / "reference" / "keccak.json"
ROWS = "#points tr[data-id]"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "the tests need Chromium, which `nox` installs"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file, and fails the test if the page logs an error or asks for anything."""
    page, problems = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())

    def visit(path):
        address = Path(path).resolve().as_uri()
        own = (address, "blob:", "data:")
        page.on("request", lambda ask: ask.url.startswith(own) or problems.append(ask.url))
        page.goto(address)
        page.wait_for_selector(".main-svg")
        return page

    yield visit
    page.close()
    assert problems == []


@pytest.fixture
def keccak(cli, visit):
    shutil.copy(REFERENCE, "results.json")
    assert cli("report", ".").status == 0
    return visit("index.html"), {p["id"]: p for p in json.loads(REFERENCE.read_text())["points"]}


def row_ids(page):
    return page.eval_on_selector_all(ROWS, "rows => rows.map(row => row.dataset.id)")


def plotted(page, figure):
    return page.eval_on_selector(f"#figure-{figure} .plot", "plot => plot.data")


def test_a_programs_parts_add_up_though_it_has_no_os(cli, visit):
    parts = {
        "waiting_cycles": 10,
        "movement_cycles": 20,
        "driver_cycles": 30,
        "overhead_cycles": 40,
    }
    cli("report", save("r", point("dma", 100, 9, metrics=parts)))
    bars = plotted(visit("r/index.html"), "cycle-parts")
    assert [each["x"] for each in bars] == [[10], [20], [30], [40]]


@pytest.mark.parametrize(
    ("name", "axes", "second"),
    [
        ("energy", ["gate_equivalents", "energy_pj"], "energy-parts"),
        ("cpus", ["system_luts", "cycles"], "cycle-parts"),
        ("ml-kem", ["luts", "cycles"], "surviving-gain"),
        ("secure-boot", ["luts", "cycles"], "cycle-parts"),
    ],
)
def test_a_page_leads_with_the_figures_that_answer_its_question(cli, visit, name, axes, second):
    shutil.copy(REFERENCE.with_stem(name), "results.json")
    assert cli("report", ".").status == 0
    page = visit("index.html")
    assert [page.input_value("#x"), page.input_value("#y")] == axes
    assert page.locator("figure").nth(1).get_attribute("id") == f"figure-{second}"
    if name == "energy":
        shares = zip(*(trace["x"] for trace in plotted(page, second)), strict=True)
        assert [sum(each) for each in shares] == pytest.approx([100] * 5, abs=0.01)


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


def test_the_one_design_of_many_that_is_not_constant_time_is_drawn(cli, visit):
    runs = [[100, 100]] * 11 + [[100, 107]]
    points = [
        point("dma", 100 + n, 9, 64, {"core.n": n}, cycles_by_seed=cycles)
        for n, cycles in enumerate(runs)
    ]
    cli("report", save("r", *points))
    page = visit("r/index.html")
    assert [0, 7] in [line["y"] for line in plotted(page, "by-input")]
    assert "10 of 12" in page.inner_text("#figure-by-input")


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


def test_a_design_with_fewer_dsps_is_on_the_pages_front(cli, visit):
    cli("report", save("r", *WITH_BLOCKS))
    page = visit("r/index.html")
    traces = {trace.get("name"): trace["x"] for trace in plotted(page, "trade-off")}
    assert (traces["Pareto front"], traces["on it by fewer BRAMs or DSPs"]) == ([800], [900])
    assert page.is_visible("th[data-column=dsps]")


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


def texts_outside_their_figure(page):
    return page.evaluate(
        """() => [...document.querySelectorAll(".plot")].flatMap((plot) => {
            const frame = plot.getBoundingClientRect();
            const kinds = ".gtitle, .gtitle-subtitle, .ytick text, .annotation text";
            return [...plot.querySelectorAll(kinds)].filter((text) => {
                const { left, right, top } = text.getBoundingClientRect();
                return left < frame.left - 1 || right > frame.right + 1 || top < frame.top - 1;
            }).map((text) => text.textContent);
        })"""
    )


def wait_until(page, condition):
    """The page's security policy forbids Playwright's own way."""
    for _ in range(300):
        if page.evaluate(condition):
            return
        page.wait_for_timeout(100)
    raise AssertionError(condition)


def resize(page, width):
    page.set_viewport_size({"width": width, "height": 900})
    wait_until(
        page,
        "[...document.querySelectorAll('.plot')].every(p => p.layout.width === p.clientWidth)",
    )


def test_no_text_is_cut_after_a_resize_or_on_a_phone(keccak):
    page, _ = keccak
    for width in (1200, 375):
        resize(page, width)
        assert texts_outside_their_figure(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def boxes(page, selector):
    return page.eval_on_selector_all(
        selector, "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )


def overlap(a, b):
    return min(a["right"], b["right"]) > max(a["left"], b["left"]) and min(
        a["bottom"], b["bottom"]
    ) > max(a["top"], b["top"])


def names_in(page, figure):
    page.wait_for_selector(f"#figure-{figure} .annotation", state="attached")
    texts = page.eval_on_selector(
        f"#figure-{figure} .plot", "p => p.layout.annotations.map(a => a.text)"
    )
    return [text.replace("<br>", " ") for text in texts]


def label_of(page, point_id):
    return page.evaluate("id => data.points.find(p => p.id === id).label", point_id)


def test_names_hide_no_design_and_the_top_one_is_named(keccak):
    page, points = keccak
    resize(page, 1280)
    for y in ("cycles", "throughput_mbps", "code_bytes"):
        page.select_option("#y", y)
        drawn = [
            name for trace in plotted(page, "trade-off") for name in trace.get("customdata", [])
        ]
        top = max(drawn, key=lambda name: points[name]["metrics"][y])
        assert label_of(page, top) in names_in(page, "trade-off")
        names = boxes(page, "#figure-trade-off .annotation text")
        markers = boxes(page, "#figure-trade-off .scatterlayer .point")
        assert len(markers) > len(drawn)
        assert not [
            (a, b) for a in names for b in [*markers, *names] if a is not b and overlap(a, b)
        ]


def test_a_hidden_series_takes_its_names_with_it(keccak):
    page, _ = keccak
    assert any(name.startswith("software") for name in names_in(page, "trade-off"))
    page.locator("#figure-trade-off .legend .traces", has_text="software").locator(
        ".legendtoggle"
    ).click()
    wait_until(
        page,
        "!document.querySelector('.plot').layout.annotations.some(a => /^software/.test(a.text))",
    )
    assert "tight tuned" in names_in(page, "trade-off")


def test_a_click_picks_the_nearest_of_markers_that_overlap(cli, visit):
    near = [point("mmio", 300, 4000), point("dma", 300, 4025)]
    cli("report", save("r", point("software", 9000, 0), *near))
    page = visit("r/index.html")
    names_in(page, "trade-off")
    for index, each in enumerate(near, 1):
        page.locator("#figure-trade-off").scroll_into_view_if_needed()
        page.wait_for_timeout(600)  # for the scrolling to end, and lest it be a double click
        markers = boxes(page, "#figure-trade-off .scatterlayer .point")
        assert overlap(*markers[1:3])
        box = markers[index]
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)
        page.wait_for_selector(f"tr.picked[data-id='{each['id']}']")


def test_a_log_axis_over_zeros_gives_way(keccak):
    page, _ = keccak
    page.select_option("#y", "brams")
    drawn = [name for trace in plotted(page, "trade-off") for name in trace.get("customdata", [])]
    assert len(drawn) == 10
    assert "linear, since" in page.text_content("#figure-trade-off")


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
