import csv
import io
import json
import re

import pytest

from cryptodse.results.groups import group_points
from cryptodse.results.model import Results
from tests.made_up import HOSTILE, point, results, save


def test_the_front_is_per_workload_keeps_ties_and_leaves_out_the_beaten():
    points = [
        point("software", 900, 0),
        point("slower", 950, 0),
        point("small", 500, 100),
        point("tie", 500, 100),
        point("larger", 500, 101),
        point("broken", None, 1, status="failed"),
        point("fast", 10, 4000),
        point("other", 9999, 9999, size=4096),
        point("lut4", 9999, 9999, params={"synthesis.target": "ecp5"}),
    ]
    first, *others = group_points(Results.model_validate(results(*points)).points)
    assert [p.params["coupling"] for p in first.front()] == ["software", "small", "tie", "fast"]
    assert [p.params["coupling"] for each in others for p in each.front()] == ["other", "lut4"]


def test_report_is_drawn_from_the_results_alone(cli, tmp_path):
    failed = point(HOSTILE, None, 7, status="failed", error="=1+1")
    save(".", point("dma", 1234, 4321), failed, name=HOSTILE, extra=1)
    saved = (tmp_path / "results.json").read_text()
    finished = cli("report", ".")

    assert finished.status == 0
    assert finished.out.startswith("Best for sha3-256, 200 B on xcup: dma")
    assert re.search(r"dma \* +1,234 .* 4,321", finished.out)
    assert HOSTILE in finished.out
    assert (tmp_path / "results.json").read_text() == saved
    rows = list(csv.DictReader(io.StringIO((tmp_path / "results.csv").read_text())))
    assert [(r["cycles"], r["error"]) for r in rows] == [("1234", ""), ("", "'=1+1")]


@pytest.fixture
def table(cli):
    points = point("=a_b|c & 5%\n<d>", 1234, 4321, metrics={"brams": 2}), point("software", 9000, 0)
    save("r", *points, name="x_#1", flags={"clang": "-O2,--x", "cpu fix": "the fix"})
    return lambda form: cli("report", "r", "--format", form, "--columns", "design,luts,cycles").out


def test_a_table_as_csv(table):
    rows = list(csv.reader(io.StringIO(table("csv"))))
    assert rows[:3] == [
        ["design", "luts", "cycles"],
        ["'=a_b|c & 5%\n<d> ^ *", "4321", "1234"],
        ["software *", "0", "9000"],
    ]
    assert rows[-3:] == [
        ["#", "Tools: yosys 9.87."],
        ["#", "clang: -O2,--x"],
        ["#", "CPU fix: the fix"],
    ]


def test_a_table_as_markdown(table):
    assert table("md").splitlines()[:3] == [
        "| Design | Added LUTs | Cycles |",
        "| :-- | --: | --: |",
        r"| =a\_b\|c \& 5% \<d\> ^ \* | 4,321 | 1,234 |",
    ]
    assert "- ^ Uses BRAM or DSP" in table("md")


def test_a_table_as_latex(table):
    text = table("tex")
    assert r"\caption{x\_\#1}" in text
    assert r"=a\_b\textbar{}c \& 5\% \textless{}d\textgreater{} " in text
    assert r"software {*} & 0 & 9,000 \\" in text
    assert "clang: -O2,-{}-x.\n  CPU fix: the fix." in text


def test_an_unknown_column_is_refused(cli, table):
    finished = cli("report", "r", "--format", "md", "--columns", "lut")
    assert (finished.status, finished.out) == (2, "")
    assert "Did you mean 'luts'?" in finished.err


@pytest.mark.parametrize("command", [["report", "."], ["compare", "good", ".", "--out", "d.html"]])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        ('{"schema": 1, "na', "is truncated"),
        ("[]", "has no schema number"),
        (json.dumps(results(schema=2)), "has schema 2"),
        (
            json.dumps(results(point("dma", 1, 1, metrics={"cycles": "many"}))),
            "points.0.metrics.cycles",
        ),
    ],
)
def test_bad_results_are_refused_with_the_cause(cli, tmp_path, command, text, message):
    save("good", point("dma", 1, 1))
    if text:
        (tmp_path / "results.json").write_text(text)
    finished = cli(*command)
    assert finished.status == 2
    assert message in finished.err
