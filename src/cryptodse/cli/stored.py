"""A point of saved results, as `--from` and `--point` name it."""

import os
from dataclasses import dataclass
from pathlib import Path

from cryptodse.config.document import Section, from_option
from cryptodse.couplings.software import Software
from cryptodse.cpus.choice import CPU, CPUS
from cryptodse.errors import UsageError, suggest
from cryptodse.files import files_named
from cryptodse.interfaces.system import OPTIMISATION
from cryptodse.interfaces.workload import BUILD, PROGRAM_KEY, SEEDS, TRACE_KEY
from cryptodse.measure.technology import LIBERTY
from cryptodse.points.layout import CORE_NAME
from cryptodse.results.model import Results, load_results, results_path
from cryptodse.results.point import PointResult


@dataclass(frozen=True)
class StoredPoint:
    """A point of a results file, as `--from` and `--point` name it."""

    point: PointResult
    results: Results
    path: Path

    @staticmethod
    def read(place: Path, point_id: str) -> "StoredPoint":
        results = load_results(place)
        points = {point.id: point for point in results.points}
        if point_id not in points:
            raise UsageError(f"{place} has no point {point_id}. {suggest(point_id, points)[:400]}")
        return StoredPoint(points[point_id], results, results_path(place))

    @property
    def is_of_a_program(self) -> bool:
        return PROGRAM_KEY in self.point.params

    @property
    def has_own_rtl(self) -> bool:
        has_own_cpu = self.point.params.get(CPU.key, CPU.default) not in [c.name for c in CPUS]
        return has_own_cpu or any(key.endswith(CORE_NAME) for key in self.point.params)

    @property
    def config(self) -> Path:
        """The one that defines its program or cores."""
        return self._find(self.results.config or "", "name it with --config")

    @property
    def trace(self) -> Section:
        """Empty unless it replays one."""
        if (typed := self.point.params.get(TRACE_KEY)) is None:
            return {}
        path = self._find(str(typed), "put it back")
        return {TRACE_KEY: from_option(TRACE_KEY, str(path), str(self.path))}

    def settings(self, overridden: Section) -> Section:
        left_out = (PROGRAM_KEY, TRACE_KEY, *overridden)
        params = {k: v for k, v in self.point.params.items() if k not in left_out}
        if LIBERTY.key in params:
            params[LIBERTY.key] = str(
                self._find(str(params[LIBERTY.key]), f"name it with --set {LIBERTY.key}=")
            )
        texts = {k: ",".join(v) if isinstance(v, list) else str(v) for k, v in params.items()}
        return {key: from_option(key, text, str(self.path)) for key, text in texts.items()}

    def _find(self, typed: str, remedy: str) -> Path:
        """Older results have only the path as it was typed, which starts in some folder above."""
        home = self.path.resolve().parent
        candidates = [home / place for place in self.results.files.get(typed, ())]
        candidates += [Path(typed), *(folder / typed for folder in (home, *home.parents))]
        for path in candidates:
            if os.path.isdir(path.parent) and any(map(os.path.isfile, files_named(path))):  # noqa: PTH112
                return Path(os.path.relpath(path))
        raise UsageError(f"{self.path} was measured with {typed}, which is not there now: {remedy}")


def for_an_algorithm(settings: Section, family: str) -> Section:
    """A program's design with one algorithm as its workload, so without what only programs have."""
    in_software = tuple(
        key.removesuffix("coupling")
        for key, given in settings.items()
        if key.startswith("engines.")
        and key.endswith(".coupling")
        and given.whole == Software.name
        and key != f"engines.{family}.coupling"
    )
    return {
        key: given
        for key, given in settings.items()
        if key not in (SEEDS.key, OPTIMISATION.key, BUILD.key) and not key.startswith(in_software)
    }
