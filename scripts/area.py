"""Print the area of every design in the shipped configs, or in the configs given."""

import sys
from pathlib import Path

from rich import box
from rich.table import Table

from cryptodse import registry
from cryptodse.cli.output import results_console
from cryptodse.cli.progress import show_progress
from cryptodse.config.load import load_config
from cryptodse.measure.figures import stages_of
from cryptodse.registry import BACKENDS
from cryptodse.report.labels import design_labels
from cryptodse.resources import CONFIGS
from cryptodse.results.settings import value_text
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import obtain
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain

FIELDS = {"luts": "LUTs", "ffs": "FFs", "inverters": "Inverters", "brams": "BRAM18", "dsps": "DSPs"}


def print_areas(path: Path, cache: Cache) -> None:
    config = load_config(path, registry.built_in())
    rows = {}
    for point, label in zip(
        config.points, design_labels(point.params for point in config.points), strict=True
    ):
        stages = stages_of(point, config.limits, BACKENDS)
        if cpu := stages.get("cpu"):
            rows[cpu] = (str(cpu).removeprefix("synthesise the "), point.target, "")
        if added := stages.get("added"):
            rows[added] = (label, point.target, value_text(point.params.get("core.algorithms", "")))
    with show_progress(default_jobs()) as observer:
        areas = obtain(cache, list(rows), observer)

    table = Table("Design", "Target", title=config.name, box=box.SIMPLE_HEAD)
    for title in FIELDS.values():
        table.add_column(title, justify="right")
    table.add_column("Holds")
    for (label, target, holds), area in zip(rows.values(), areas, strict=True):
        table.add_row(label, target, *(f"{area.facts.get(field, 0):,}" for field in FIELDS), holds)
    results_console().print(table)


if __name__ == "__main__":
    shared_cache = Cache(ensure_toolchain())
    for config_path in [*map(Path, sys.argv[1:])] or sorted(CONFIGS.glob("*.yaml")):
        print_areas(config_path, shared_cache)
