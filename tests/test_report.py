import csv
import io
import json
import re

import pytest

from cryptodse.results.groups import group_points
from cryptodse.results.model import Results


def point(name, cycles, luts, size=200, **fields):
    params = {"workload.algorithm": "sha3-256", "workload.bytes": size, "coupling": name}
    metrics = {"cycles": cycles, "luts": luts, "system_luts": luts + 5000}
    return {"id": f"{name}{size}", "status": "ok", "params": params, "metrics": metrics} | fields


def results(*points, **fields):
    return {"schema": 1, "name": "n", "tools": {"yosys": "9.87"}, "points": list(points)} | fields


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
    ]
    first, second = group_points(Results.model_validate(results(*points)).points)
    assert [p.params["coupling"] for p in first.front()] == ["software", "small", "tie", "fast"]
    assert [p.id for p in second.front()] == ["other4096"]


def test_report_is_drawn_from_the_results_alone_and_keeps_text_as_text(cli, tmp_path):
    hostile = "</script><img src=x>[/bold]"
    failed = point(hostile, None, 7, status="failed", error="=1+1")
    saved = json.dumps(results(point("dma", 1234, 4321), failed, name=hostile, extra=1))
    (tmp_path / "results.json").write_text(saved)
    finished = cli("report", ".")

    assert finished.status == 0
    assert re.search(r"dma \* +1,234 .* 4,321", finished.out)
    assert (tmp_path / "results.json").read_text() == saved
    rows = list(csv.DictReader(io.StringIO((tmp_path / "results.csv").read_text())))
    assert [(r["cycles"], r["error"]) for r in rows] == [("1234", ""), ("", "'=1+1")]
    page = (tmp_path / "index.html").read_text()
    assert "<img src=x>" not in page
    assert 'data-metric="cycles" data-value="1234">1,234<' in page
    assert "9.87" in page
    outside_scripts = re.sub(r"<script>.*?</script>", "", page, flags=re.S)
    assert not re.search(r"(src|href)=.?(https?:)?//", outside_scripts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        ('{"schema": 1, "na', "is truncated"),
        ("[]", "has no schema number"),
        (json.dumps(results(schema=2)), "has schema 2"),
        (json.dumps(results(point("dma", "many", 1))), "points.0.metrics.cycles"),
    ],
)
def test_bad_results_are_refused_with_the_cause(cli, tmp_path, text, message):
    if text:
        (tmp_path / "results.json").write_text(text)
    finished = cli("report", ".")
    assert finished.status == 2
    assert message in finished.err
