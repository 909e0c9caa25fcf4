"""The keys that steer a sweep, and belong to none of its points."""

from dataclasses import dataclass

from cryptodse.config import keys
from cryptodse.config.document import ConfigEntry, Section
from cryptodse.config.values import single
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.measure.limits import LIMITS, Limits


@dataclass(frozen=True)
class Search:
    """How to choose points, and how many to measure."""

    strategy: str = "grid"
    budget: int | None = None
    seed: int = 0


def steers_the_sweep(given: ConfigEntry) -> bool:
    return given.key.startswith(("limits.", "search."))


def read_limits(settings: Section) -> Limits:
    return Limits(**_read(LIMITS, settings))


def read_search(settings: Section, workloads: int) -> Search:
    found = _read(keys.SEARCH, settings)
    search = Search(**{"strategy": "nsga2" if "budget" in found else "grid", **found})
    if search.strategy != "grid" and search.budget is None:
        raise settings["search.strategy"].error("needs search.budget: how many points to measure")
    if search.strategy != "grid" and search.budget and search.budget < workloads:
        raise settings["search.budget"].error(f"is too small to share among {workloads} workloads")
    return search


def _read(parameters: tuple[Parameter, ...], settings: Section) -> Params:
    given = (each for each in parameters if each.key in settings)
    return Params({p.key.partition(".")[2]: single(p, settings[p.key]) for p in given})
