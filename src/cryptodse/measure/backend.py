"""A back end: one way to get figures for a point."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from cryptodse.interfaces.metrics import Metric
from cryptodse.interfaces.params import Parameter
from cryptodse.measure.limits import Limits
from cryptodse.points.point import Point
from cryptodse.stages.stage import Facts, Stage

Figures = dict[Metric, float]


@dataclass
class Measured:
    """A point, the `facts` of its stages by role, and its figures so far.

    A stage that failed has no facts, and a figure that cannot be given is left out.
    """

    point: Point
    facts: Mapping[str, Facts]
    figures: Figures = field(default_factory=dict)
    extrapolated: set[Metric] = field(default_factory=set)
    baseline_id: str | None = None
    has_wrong_netlist: bool = False


class Backend(ABC):
    """A source of figures.

    It declares its metrics and its config keys, and names the stages that it needs.
    """

    metrics: ClassVar[tuple[Metric, ...]]
    parameters: ClassVar[tuple[Parameter, ...]] = ()  # under `synthesis`

    def stages(self, point: Point, limits: Limits) -> dict[str, Stage]:
        """By a role that no other back end uses."""
        return {}

    @abstractmethod
    def figures(self, measured: Measured) -> Figures:
        """Its own metrics, unrounded. It may use the figures of the back ends before it."""


def as_facts(figures: Figures) -> Facts:
    """For a stage to store."""
    return {metric.name: value for metric, value in figures.items()}
