"""What is proved of a design's engines as a whole: the rules of each of their ports."""

from dataclasses import dataclass

from cryptodse.cpus.cpu import Cpu
from cryptodse.verify.formal.lemmas import PROBES, add_lemmas
from cryptodse.verify.formal.monitor import Monitor, Rule, Specification
from cryptodse.verify.formal.obi import CPU_IN_FLIGHT, MASTER_IN_FLIGHT, watch_obi
from cryptodse.verify.formal.xif import watch_adapter, watch_xif

_INNER_XIF = "engines.xif"


@dataclass(frozen=True)
class CouplingRules(Specification):
    """The rules of every port of a design's engines.

    If it `offloads` instructions, that is from the `cpu`, through its adapter, or with `None` from
    any CPU that speaks CV-X-IF 1.0.

    In a bundle that `has_master`, the CPU's accesses do not pass through to memory, so its port
    `data` is used only if there are registers.
    """

    uses_data: bool
    has_master: bool
    offloads: bool
    cpu: Cpu | None
    has_slow_core: bool = False

    @property
    def probes(self) -> tuple[str, ...]:
        return (*PROBES, f"{_INNER_XIF}__*")

    def add_to(self, monitor: Monitor) -> None:
        monitor.has_slow_core = self.has_slow_core
        cpus = [monitor.port("data")] if self.uses_data else []
        if monitor.has("guest_data__req"):
            cpus.append(monitor.port("guest_data"))
        for port in cpus:
            watch_obi(monitor, port, design_is_manager=False, in_flight=CPU_IN_FLIGHT)
        names = [name for name in ("ram", "ram_writes", "guest_ram") if monitor.has(f"{name}__req")]
        for name in names:
            watch_obi(
                monitor, monitor.port(name), design_is_manager=True, in_flight=MASTER_IN_FLIGHT
            )
        add_lemmas(monitor)

        if self.has_master:
            writer = monitor.port("ram_writes" if "ram_writes" in names else "ram")
            writes = writer.req & writer.gnt & writer.we
            for port in cpus:
                writes &= ~port.req
            rule = Rule("a job", "gets as far as a write by the engine")
            monitor.witness_of_output(rule, writes)

        if self.offloads and self.cpu:
            watch_adapter(monitor, self.cpu, monitor.port("xif"), monitor.port(_INNER_XIF))
        elif self.offloads:
            watch_xif(monitor, monitor.port("xif"), registered_commit=True)
