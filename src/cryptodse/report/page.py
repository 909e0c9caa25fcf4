"""Results as a page. Its scripts choose what to show; every text is written here."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from cryptodse.cpus.choice import CPU
from cryptodse.interfaces.metrics import SYNTHESIS_NOISE
from cryptodse.interfaces.workload import BYTES
from cryptodse.measure.area_metrics import FPGA
from cryptodse.measure.clock import runs_at_max_clock
from cryptodse.measure.energy import ENERGY_PJ, ENERGY_PJ_PER_BYTE
from cryptodse.measure.frequency import AT_MAX_CLOCK
from cryptodse.measure.throughput import THROUGHPUT_MBPS
from cryptodse.registry import METRICS
from cryptodse.report.choice import choice_heading, miss_text, reasons_for
from cryptodse.report.extra_tables import extra_tables
from cryptodse.report.html import render
from cryptodse.report.labels import (
    cell_text,
    coupling_of,
    group_title,
    labels_by_id,
    size_text,
    workload_title,
)
from cryptodse.report.notes import (
    conditions_note,
    constraint_text,
    coverage_notes,
    main_metrics,
    marks_by_id,
    present_metrics,
    remarks,
    verification,
)
from cryptodse.results.choice import Choice, choose
from cryptodse.results.groups import Group, group_points
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult
from cryptodse.results.settings import value_text


def to_html(results: Results, *, is_before_synthesis: bool = False) -> str:
    labels = labels_by_id(results.points)
    groups = group_points(results.points)
    metrics = present_metrics(results.points) or ["cycles"]
    choices = [choose(group, results) for group in groups]
    marks = [*map(marks_by_id, groups, choices)]
    used = dict.fromkeys(mark for each in marks for own in each.values() for mark in own)
    data = {
        "name": results.name,
        "tools": ", ".join(f"{name} {version}" for name, version in results.tools.items()),
        "metrics": metric_descriptions(metrics),
        "columns": main_metrics(groups, brief=False),
        "marks": {mark.word: asdict(mark) for mark in used},
        "groups": [
            _group(group, choice, results, labels)
            for group, choice in zip(groups, choices, strict=True)
        ],
        "points": [
            _point(point, metrics)
            | {
                "group": index,
                "label": labels[point.id],
                "marks": [mark.word for mark in marks[index][point.id]],
                "remarks": [*_broken_constraints(point, choices[index]), *remarks(group, point)],
            }
            for index, group in enumerate(groups)
            for point in group.points
        ],
    }
    failed = [
        (p, group_title(group)) for group in groups for p in group.points if p.status == "failed"
    ]
    return render(
        "page.html",
        results=results,
        is_before_synthesis=is_before_synthesis,
        data=data,
        labels=labels,
        failed=failed,
        extra_tables=extra_tables(results),
        marks=used,
        goals=" ".join([_goals(results), *coverage_notes(results)]),
        metrics=metrics,
        noise=f"{SYNTHESIS_NOISE:.0%}",
    )


def metric_descriptions(names: list[str]) -> dict[str, Any]:
    return {
        name: {
            "heading": METRICS[name].heading,
            "unit": METRICS[name].unit,
            "higherIsBetter": METRICS[name].higher_is_better,
            "countsLuts": METRICS[name].source is FPGA,
        }
        for name in names
    }


def _goals(results: Results) -> str:
    titles = [METRICS[name].title if name in METRICS else name for name in results.objectives]
    ranking = f"Ranked by: {', then '.join(titles or ['Throughput'])}."
    limits = "; ".join(map(constraint_text, results.constraints))
    return f"{ranking} Constraints: {limits}." if limits else ranking


def _broken_constraints(point: PointResult, choice: Choice | None) -> list[str]:
    return [miss_text(point, each) for each in choice.broken_by(point)] if choice else []


def _group(
    group: Group, choice: Choice | None, results: Results, labels: Mapping[str, str]
) -> dict[str, Any]:
    params, area = group.points[0].params, group.area
    per_area = area.rates_per_area(group.throughput)
    is_at_one_clock = not all(runs_at_max_clock(point.params) for point in group.points)
    return {
        "title": group_title(group),
        "anySize": workload_title({k: v for k, v in params.items() if k != BYTES.key}),
        "bytes": params.get(BYTES.key),
        "size": size_text(params.get(BYTES.key)),
        "unit": group.unit,
        "usualAxes": _usual_axes(group, choice),
        "area": {"added": area.added.name, "core": area.core.name, "coupling": area.coupling.name},
        "throughput": {
            "metric": group.throughput.name,
            "perArea": [each.name for each in per_area],
            "perAreaAtMax": [AT_MAX_CLOCK[each].name for each in per_area if is_at_one_clock],
            "perAreaUnit": "kb/s" if group.throughput is THROUGHPUT_MBPS else group.throughput.unit,
        },
        "resources": group.resources,
        "note": conditions_note(group.points),
        "limits": [
            {"metric": each.metric, "limit": each.limit, "text": constraint_text(each)}
            for each in (choice.constraints if choice else ())
        ],
        "choice": choice
        and {
            "id": choice.point.id,
            "heading": choice_heading(choice),
            "meets": choice.meets,
            "reasons": reasons_for(choice, group, results, labels),
            "ties": [point.id for point in choice.ties],
        },
    }


def _usual_axes(group: Group, choice: Choice | None) -> dict[str, str]:
    """Speed against added area, unless the sweep asks about energy or compares CPUs."""
    lead = choice.objectives[0] if choice and choice.objectives else ""
    cpus = {str(point.params.get(CPU.key)) for point in group.points}
    return {
        "x": (group.area.system if len(cpus) > 1 else group.area.added).name,
        "y": lead if lead in (ENERGY_PJ.name, ENERGY_PJ_PER_BYTE.name) else group.duration.name,
    }


def _point(point: PointResult, metrics: list[str]) -> dict[str, Any]:
    figures = {name: value for name in metrics if (value := point.figure(name)) is not None}
    return {
        "id": point.id,
        "coupling": coupling_of(point.params),
        "ok": point.status == "ok",
        "params": {key: value_text(value) for key, value in point.params.items()},
        "metrics": figures,
        "texts": {name: cell_text(point, name) for name in figures},
        "baseline": point.baseline_id,
        "bySeed": point.cycles_by_seed,
        "verification": verification(point),
        "command": point.command,
        "error": point.error,
    }
