"""Results as one HTML page that needs no network."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from cryptodse.report.columns import COLUMNS, SECRET_TABLES, conditions_note
from cryptodse.results.groups import design_labels, group_points, value_text
from cryptodse.results.model import Results


def template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("cryptodse.report"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["value_text"] = value_text
    return environment.get_template(name)


def to_html(results: Results) -> str:
    points = results.points
    labels = dict(zip((p.id for p in points), design_labels(p.params for p in points), strict=True))
    groups = group_points(points)
    charts = [
        {
            "title": group.title,
            "front": [point.id for point in group.front()],
            "points": [
                {"id": p.id, "label": labels[p.id], "coupling": p.params.get("coupling")}
                | p.metrics.model_dump()
                for p in group.points
                if p.status == "ok"
            ],
        }
        for group in groups
    ]
    return template("page.html").render(
        results=results,
        groups=groups,
        labels=labels,
        charts=charts,
        columns=COLUMNS.values(),
        secret_tables=SECRET_TABLES,
        conditions_note=conditions_note,
        plotly=Markup(get_plotlyjs()),
    )
