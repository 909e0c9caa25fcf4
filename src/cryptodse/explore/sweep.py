"""Run the points of a config, and gather the results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property

from cryptodse.config.load import Config
from cryptodse.cpus.choice import host_of
from cryptodse.explore.point_result import failure_of, result_of
from cryptodse.explore.yardstick import find_openssl, yardsticks
from cryptodse.files import printable
from cryptodse.firmware.clang import driver_flags
from cryptodse.interfaces.workload import TRACE_KEY
from cryptodse.linux.source import check_kernel_can_be_built
from cryptodse.measure.area_metrics import FPGA_AREA, LOGIC_DEPTH
from cryptodse.measure.backend import Measured
from cryptodse.measure.clock import ROUTE
from cryptodse.measure.cycle_metrics import CYCLES
from cryptodse.measure.figures import figures_of, stages_of
from cryptodse.measure.preflight import check_own_rtl
from cryptodse.measure.routing import PLACE_AND_ROUTE, routing_of
from cryptodse.measure.runs import kernel_of
from cryptodse.measure.simulation import RUN, SOFTWARE
from cryptodse.measure.speedup import add_break_even, add_speedup
from cryptodse.measure.technology import LIBERTY, technology_of
from cryptodse.points.point import Point
from cryptodse.registry import BACKENDS
from cryptodse.results.groups import group_points
from cryptodse.results.model import Published, Results, Searched, Yardstick
from cryptodse.results.point import PointResult
from cryptodse.sim.model import VERILATOR_FLAGS
from cryptodse.stages.scheduler import Milestone, Observer, Runner, Scheduler
from cryptodse.stages.stage import Artifact, Outcome, Stage
from cryptodse.synth.route import NEXTPNR_FLAGS
from cryptodse.synth.targets import NO_SYNTHESIS, TARGET
from cryptodse.toolchain.nextpnr import nextpnr_version

_ROUTED_FRONT = (CYCLES.name, FPGA_AREA.added.name, LOGIC_DEPTH.name)


class Sweep:
    """One run over a config's points.

    Its results hold the points that have ended, so they can be read after an interrupt.
    A grid is simulated first. If much is then left to do, `show_cycles` gets results without it.
    """

    def __init__(
        self,
        config: Config,
        runner: Runner,
        observer: Observer,
        show_cycles: Callable[[Results], None] | None = None,
    ) -> None:
        self._show_cycles = show_cycles if config.search.strategy == "grid" else None
        self._config, self._runner, self._observer = config, runner, observer
        self._plans: dict[Point, dict[str, Stage]] = {}
        self._wanted: set[Point] = set()
        self._outcomes: dict[Stage, Outcome] = {}
        self._yardsticks: list[Yardstick] = []
        self._complete = False
        if config.has_yardstick:
            find_openssl()
        if any(point.layout.runs_linux for point in config.listed):
            check_kernel_can_be_built()
        self._tools = runner.cache.tools.versions()
        hosts = {host.cpu.name: host for host in map(host_of, (p.design for p in config.listed))}
        # Those of the first CPU have the plain names.
        named = {f" {name}" if n else "": host for n, (name, host) in enumerate(hosts.items())}
        self._flags = {f"clang{of}": " ".join(driver_flags(host)) for of, host in named.items()}
        self._flags["verilator"] = " ".join(VERILATOR_FLAGS)
        technologies = (technology_of(point.params) for point in config.listed if point.target)
        for each in dict.fromkeys(technologies):
            name = f"yosys {each.target}{' for speed' if each.goal == 'speed' else ''}"
            self._flags[name] = each.flags
        if any(map(routing_of, config.listed)):
            self._tools["nextpnr"] = nextpnr_version()
            self._flags["nextpnr"] = " ".join(NEXTPNR_FLAGS)
        self._flags |= {f"cpu fix{of}": h.cpu.fixes for of, h in named.items() if h.cpu.fixes}

    def run(self) -> None:
        designs = (point.design for point in self._config.listed)
        for_area = any(point.target for point in self._config.listed)
        check_own_rtl(designs, self._runner.cache, for_area=for_area)
        if self._config.search.strategy == "grid":
            self._measure(self._config.listed)
        else:
            self._search()
        self._route_fronts()
        if self._config.has_yardstick:  # last, when the machine is quiet
            self._yardsticks = [*yardsticks(self._config.listed)]
        self._complete = True

    def results(self) -> Results:
        ended = filter(self._has_ended, self._config.points)
        return self._results_of({point: self._outcomes_of(point) for point in ended})

    def _results_before_synthesis(self, outcomes: Mapping[Stage, Outcome]) -> Results:
        """As if the config asked for none, so that nothing takes a missing area for a small one."""
        results = self._results_of(
            {
                point: {role: outcomes[stage] for role, stage in _simulations(self._plans[point])}
                for point in self._config.points
            }
        )
        distinct: dict[object, PointResult] = {}
        for each in results.points:
            params = {k: v for k, v in each.params.items() if not k.startswith("synthesis.")}
            params[TARGET.key] = NO_SYNTHESIS
            distinct.setdefault(
                repr(params), each.model_copy(update={"params": params, "log": None})
            )
        return results.model_copy(
            update={"points": [*distinct.values()], "complete": True, "published": None}
        )

    def _results_of(self, outcomes: Mapping[Point, Mapping[str, Outcome]]) -> Results:
        config = self._config
        found = {point: figures_of(point, own, BACKENDS) for point, own in outcomes.items()}
        for point, measured in found.items():
            add_speedup(measured, [found.get(each) for each in config.baselines[point.conditions]])
        add_break_even(found.values())
        searched = {**asdict(config.search), "space": len(config.listed)}
        defining = config.path if any(point.origins for point in found) else None
        files = {defining, *(p.params.get(key) for p in found for key in (LIBERTY.key, TRACE_KEY))}
        return Results(
            name=config.name,
            tools=self._tools | _kernel_version(found.values()),
            flags=self._flags,
            objectives=list(config.goals.objectives),
            constraints=list(config.goals.constraints),
            search=None if config.search.strategy == "grid" else Searched.model_validate(searched),
            left_out=config.left_out,
            published=Published.model_validate(asdict(config.paper)) if config.paper else None,
            yardsticks=self._yardsticks,
            config=defining,
            files={str(name): [printable(str(config.home / name))] for name in files if name},
            complete=self._complete,
            points=[
                result_of(point, measured, outcomes[point], config, listed=point in self._wanted)
                for point, measured in found.items()
            ],
        )

    def log_of(self, point_id: str) -> str:
        """A failure's log, or else what the program printed."""
        outcomes = self._outcomes_of(self._by_id[point_id])
        if (failure := failure_of(outcomes)) and failure.log:
            # Another sweep that retries the stage clears its log.
            return (
                failure.log.read_text(errors="replace") if failure.log.exists() else "It is gone.\n"
            )
        run = outcomes[RUN]
        return run.facts["printed"] if isinstance(run, Artifact) else ""

    @cached_property
    def _by_id(self) -> dict[str, Point]:
        return {point.id: point for point in self._plans}

    def _search(self) -> None:
        from cryptodse.explore.search import searches_for  # Optuna is slow to import

        searchers = searches_for(self._config.listed, self._config.search, self._config.goals)
        while any(proposals := [searcher.propose() for searcher in searchers]):
            self._measure([point for points in proposals for point in points])
            for searcher, points in zip(searchers, proposals, strict=True):
                searcher.hear([*map(self._result, points)])

    def _measure(self, points: Sequence[Point]) -> None:
        self._wanted.update(points)
        conditions = dict.fromkeys(point.conditions for point in points)
        baselines = (each for shared in conditions for each in self._config.baselines[shared])
        for point in (*baselines, *points):
            if point not in self._plans:
                self._plans[point] = stages_of(point, self._config.limits, BACKENDS)
        self._run_plans()

    def _route_fronts(self) -> None:
        asking = (p for p in self._plans if p.params[PLACE_AND_ROUTE] == "pareto")
        if waiting := {point.id: point for point in asking}:
            measured = (self._result(point) for point in waiting.values())
            for group in group_points([each for each in measured if each.status == "ok"]):
                for each in group.front((*_ROUTED_FRONT, *group.resources)):
                    self._plan_routing(waiting[each.id])
            self._run_plans()

    def _plan_routing(self, point: Point) -> None:
        if routing := routing_of(point):
            self._plans[point][ROUTE] = routing

    def _run_plans(self) -> None:
        stages = (stage for plan in self._plans.values() for stage in plan.values())
        goals = (stage for stage in stages if stage not in self._outcomes)
        milestone = None
        if show := self._show_cycles:
            self._show_cycles = None  # routing the fronts comes here again
            first = [stage for plan in self._plans.values() for _, stage in _simulations(plan)]
            milestone = Milestone(
                first, lambda: show(self._results_before_synthesis(scheduler.outcomes))
            )
        scheduler = Scheduler(self._runner, goals, self._observer, milestone)
        try:
            scheduler.run()
        finally:
            self._outcomes |= scheduler.outcomes

    def _has_ended(self, point: Point) -> bool:
        return point in self._plans and all(
            s in self._outcomes for s in self._plans[point].values()
        )

    def _outcomes_of(self, point: Point) -> dict[str, Outcome]:
        return {role: self._outcomes[stage] for role, stage in self._plans[point].items()}

    def _result(self, point: Point) -> PointResult:
        """It lacks the figures that need other points."""
        outcomes = self._outcomes_of(point)
        measured = figures_of(point, outcomes, BACKENDS)
        return result_of(point, measured, outcomes, self._config, listed=point in self._wanted)


def _simulations(plan: Mapping[str, Stage]) -> list[tuple[str, Stage]]:
    return [(role, stage) for role, stage in plan.items() if role in (RUN, SOFTWARE)]


def _kernel_version(points: Iterable[Measured]) -> dict[str, str]:
    runs = (each.facts.get(RUN, {}) for each in points)
    return next(filter(None, map(kernel_of, runs)), {})
