"""The pages' figures, in a browser."""

import shutil

import pytest

from tests.made_up import point, save
from tests.pages import REFERENCE, boxes, names_in, plotted, resize, wait_until
from tests.test_choice import WITH_BLOCKS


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


def test_a_design_with_fewer_dsps_is_on_the_pages_front(cli, visit):
    cli("report", save("r", *WITH_BLOCKS))
    page = visit("r/index.html")
    traces = {trace.get("name"): trace["x"] for trace in plotted(page, "trade-off")}
    assert (traces["Pareto front"], traces["on it by fewer BRAMs or DSPs"]) == ([800], [900])
    assert page.is_visible("th[data-column=dsps]")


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


def test_no_text_is_cut_after_a_resize_or_on_a_phone(keccak):
    page, _ = keccak
    for width in (1200, 375):
        resize(page, width)
        assert texts_outside_their_figure(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def overlap(a, b):
    return min(a["right"], b["right"]) > max(a["left"], b["left"]) and min(
        a["bottom"], b["bottom"]
    ) > max(a["top"], b["top"])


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


def test_no_name_hides_the_line_from_another_to_its_marker(keccak):
    page, _ = keccak
    resize(page, 1400)
    crossed = page.evaluate("""() => {
        const all = [...document.querySelectorAll("#figure-trade-off .annotation")];
        return all.flatMap((own) => {
            const line = own.querySelector(".annotation-arrow-g path");
            if (!line) return [];
            const dots = Array.from({ length: line.getTotalLength() }, (_, at) =>
                line.getPointAtLength(at).matrixTransform(line.getScreenCTM()));
            const isCrossed = (other) => {
                const box = other.querySelector("text").getBoundingClientRect();
                return dots.some(({ x, y }) =>
                    box.left < x && x < box.right && box.top < y && y < box.bottom);
            };
            return [all.filter((other) => other !== own && isCrossed(other)).length];
        });
    }""")
    assert set(crossed) == {0}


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


def test_a_couplings_legend_is_not_pale_for_one_design_that_breaks_a_constraint(keccak):
    page, _ = keccak

    def opacities(selector):
        return page.eval_on_selector_all(
            f"#figure-trade-off {selector}", "all => all.map(each => Number(each.style.opacity))"
        )

    names_in(page, "trade-off")
    assert opacities(".scatterlayer .point").count(0.3) == 3
    assert opacities(".legend .scatterpts") == [1] * 6  # five couplings, and the best design's ring
