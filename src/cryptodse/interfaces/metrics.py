"""How a metric describes itself. The back ends in `measure/` declare them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from cryptodse.interfaces.params import Params

# Tool versions, flags and seeds move area and frequency by about this share.
SYNTHESIS_NOISE = 0.05


@dataclass(frozen=True)
class Source:
    """What must run for a point to have a metric. `remedy` tells a user how to ask for that.

    Figures that depend on the synthesis target compare only within one unit of area.
    """

    remedy: str
    runs_for: Callable[[Params], bool]
    depends_on_target: bool = True


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """One figure of a point, with all that the framework may assume about it.

    `scaling` says what a longer workload does to it, which decides what extrapolation does:
    a `linear` one is extended along a line, a `derived` one is worked out from such figures and
    marked as they are, and a `fixed` one is neither.

    `combine` gives its value for a whole from the values of its parts, as `sum` does for an area
    and `max` for a delay. It is `None` if the parts do not tell.
    """

    name: str
    title: str
    unit: str
    source: Source
    scaling: Literal["linear", "derived", "fixed"]
    decimals: int | None  # to which it is rounded; 0 makes it an integer
    combine: Callable[[Iterable[float]], float] | None = None
    higher_is_better: bool = False
    noisy: bool = False  # values within `SYNTHESIS_NOISE` tie
    gated: bool = False  # `compare` shows it, and fails on a regression
    is_estimate: bool = False  # it rests on a model, and says so wherever it is shown
    is_resource: bool = False  # it costs as area does, so it joins every front over area
    # Where it is a column unless the user chooses: in every table, or on the page alone.
    shown: Literal["always", "page", "never"] = "never"
    # It is left out of those columns unless this holds for some point's params and value.
    shown_if: Callable[[Mapping[str, Any], float], bool] = lambda params, value: True
    short_heading: str | None = None  # for the terminal

    def rounded(self, value: float) -> float:
        if self.decimals is None:
            return value
        return round(value, self.decimals) if self.decimals else round(value)

    @property
    def heading(self) -> str:
        said = self.unit.lower() in ("", *self.title.lower().split())
        return self.title if said else f"{self.title} ({self.unit})"

    @property
    def phrase(self) -> str:
        """For a sentence, with `{}` in the place of the number."""
        title = self.title if self.title[1].isupper() else self.title[0].lower() + self.title[1:]
        if self.heading == self.title:
            return f"{{}} {title}"
        if self.unit == "bytes":
            return f"{{}} bytes of {title}"
        return f"{{}}{'' if self.unit in 'x%' else ' '}{self.unit} {title}"

    def cost(self, value: float) -> float:
        """Lower is better."""
        return -value if self.higher_is_better else value


@dataclass(frozen=True)
class Constraint:
    """A bound on one metric, which the best design must keep."""

    metric: str
    bound: Literal["min", "max"]
    limit: int | float

    def miss(self, value: float) -> float:
        """How far `value` is beyond the limit, as a share of it. Not above 0 if it is within."""
        excess = value - self.limit if self.bound == "max" else self.limit - value
        return excess / (self.limit or 1)
