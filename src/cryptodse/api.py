"""The Python API. `docs/python.md` describes it."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from cryptodse import registry
from cryptodse.config import load
from cryptodse.config.document import from_option
from cryptodse.explore.sweep import Sweep
from cryptodse.report.files import check_results_folder, write_results
from cryptodse.results import model
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import Observer, Runner
from cryptodse.toolchain.folders import make_writable
from cryptodse.toolchain.tools import ensure_toolchain

StrPath = str | os.PathLike[str]


def load_config(path: StrPath, overrides: Mapping[str, object] | None = None) -> load.Config:
    """Read and check a config. `overrides` acts as `--set` does, and a list makes an axis."""

    def text(value: object) -> str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple | range) else str(value)

    given = {key: from_option(key, text(v), "overrides") for key, v in (overrides or {}).items()}
    return load.load_config(Path(path), registry.built_in(), given)


def sweep(
    config: load.Config | StrPath,
    *,
    out: StrPath | None = None,
    jobs: int | None = None,
    exact: bool = False,
) -> model.Results:
    """Measure a config's points. A point that fails is in the results, and raises nothing."""
    config = config if isinstance(config, load.Config) else load_config(config)
    if exact:
        config = replace(config, limits=replace(config.limits, extrapolate_above=None))
    folder = None if out is None else make_writable(Path(out), "out")
    if folder:
        check_results_folder(folder)
    work = Sweep(config, Runner(Cache(ensure_toolchain()), jobs and max(1, jobs)), Observer())
    work.run()
    results = work.results()
    if folder:
        write_results(folder, results, work.log_of)
    return results


def load_results(path: StrPath) -> model.Results:
    """Read a `results.json`, or the one in a folder."""
    return model.load_results(Path(path))
