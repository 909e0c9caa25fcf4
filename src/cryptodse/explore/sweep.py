"""Run the points of a config, and gather the results."""

from collections.abc import Iterable
from pathlib import Path

from cryptodse.config.load import Config
from cryptodse.config.point import Point
from cryptodse.explore.figures import add_speedup, failure_of, result_of
from cryptodse.explore.measure import routing_of, stages_of
from cryptodse.firmware.compile import FLAGS
from cryptodse.results.groups import group_points
from cryptodse.results.model import PointResult, Results
from cryptodse.results.pareto import pareto_front
from cryptodse.sim.model import VERILATOR_FLAGS
from cryptodse.soc.cpu import FIX
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import Observer, Outcome, Scheduler
from cryptodse.stages.stage import Stage
from cryptodse.synth.route import NEXTPNR_FLAGS
from cryptodse.synth.targets import TARGETS
from cryptodse.toolchain.nextpnr import nextpnr_version
from cryptodse.toolchain.tools import Toolchain

_ROUTED_FRONT = ("cycles", "luts", "logic_depth")


class Sweep:
    def __init__(self, config: Config, tools: Toolchain) -> None:
        self._config = config
        self._cache = Cache(tools)
        self._plans: dict[Point, dict[str, Stage]] = {}
        self._outcomes: dict[Stage, Outcome] = {}
        self._tools = tools.versions()
        self._flags = {"clang": " ".join(FLAGS), "verilator": " ".join(VERILATOR_FLAGS)}
        self._flags |= {
            f"yosys {p.target}": TARGETS[p.target].flags for p in config.points if p.target
        }
        if any(map(routing_of, config.points)):
            self._tools["nextpnr"] = nextpnr_version()
            self._flags["nextpnr"] = " ".join(NEXTPNR_FLAGS)
        self._flags["cpu fix"] = FIX

    def run(self, *, jobs: int, observer: Observer) -> None:
        points = self._config.points
        self._plans = {point: stages_of(point, self._config.limits) for point in points}
        self._plan_routing(p for p in points if p.params.get("synthesis.place_and_route") is True)
        self._run_plans(jobs, observer)
        if waiting := {
            p.id: p for p in points if p.params.get("synthesis.place_and_route") == "pareto"
        }:
            measured = [each for each in self.results().points if each.id in waiting]
            for group in group_points([each for each in measured if each.status == "ok"]):
                self._plan_routing(waiting[p.id] for p in pareto_front(group.points, _ROUTED_FRONT))
            self._run_plans(jobs, observer)

    def results(self) -> Results:
        listed = set(self._config.listed)
        found: dict[Point, PointResult] = {
            point: result_of(point, self._outcomes_of(point), listed=point in listed)
            for point in self._plans
        }
        for point, result in found.items():
            add_speedup(result, [found.get(p) for p in self._config.baselines[point.conditions]])
        return Results(
            name=self._config.name,
            tools=self._tools,
            flags=self._flags,
            objectives=list(self._config.goals.objectives),
            constraints=list(self._config.goals.constraints),
            points=list(found.values()),
        )

    def logs(self) -> dict[str, Path]:
        """By point id, where the cache keeps the log of each failure."""
        failures = {point.id: failure_of(self._outcomes_of(point)) for point in self._plans}
        return {name: failure.log for name, failure in failures.items() if failure and failure.log}

    def _outcomes_of(self, point: Point) -> dict[str, Outcome]:
        return {role: self._outcomes[stage] for role, stage in self._plans[point].items()}

    def _plan_routing(self, points: Iterable[Point]) -> None:
        for point in points:
            if routing := routing_of(point):
                self._plans[point]["route"] = routing

    def _run_plans(self, jobs: int, observer: Observer) -> None:
        goals = (
            s for plan in self._plans.values() for s in plan.values() if s not in self._outcomes
        )
        scheduler = Scheduler(self._cache, goals, observer)
        scheduler.run(jobs)
        self._outcomes |= scheduler.outcomes
