"""How the simulated chip's memory behaves in a job."""

from dataclasses import dataclass

from cryptodse.cpus.memory import FETCH_WAIT_STATES, MEMORY_LATENCY, is_warm
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.system import BUS_LOAD, WAIT_STATES

_WORDS_IN_A_LINE = 4  # at the least


@dataclass(frozen=True)
class MemoryTiming:
    """Run-time inputs of a model. A `warm` job makes its calls once before they count."""

    wait_states: int = 0
    bus_load: float = 0  # the percentage of the data port that another master takes
    fetch_wait_states: int = 0
    latency: int = 0
    warm: bool = False

    @staticmethod
    def of(params: Params) -> "MemoryTiming":
        return MemoryTiming(
            params[WAIT_STATES],
            params[BUS_LOAD],
            params[FETCH_WAIT_STATES],
            params[MEMORY_LATENCY],
            is_warm(params),
        )

    @property
    def slowdown(self) -> float:
        """At most about how many times longer it makes a run."""
        waits = self.wait_states + self.fetch_wait_states + self.latency / _WORDS_IN_A_LINE
        return (1 + waits) / (1 - self.bus_load / 100)

    @property
    def passes(self) -> int:
        return 2 if self.warm else 1

    @property
    def settings(self) -> dict[str, int]:
        """By their names in `rtl/cdse_system.sv`."""
        return {
            "wait_states": self.wait_states,
            "rival_share": round(self.bus_load / 100 * 65_536),
            "fetch_wait_states": self.fetch_wait_states,
            "memory_latency": self.latency,
        }
