"""The metrics that a simulation gives."""

from dataclasses import replace

from cryptodse.interfaces.metrics import Metric, Source
from cryptodse.interfaces.workload import ALGORITHM

SIMULATION = Source("", lambda params: True, depends_on_target=False)


def _cycles(name: str, title: str) -> Metric:
    return Metric(
        name=name, title=title, unit="cycles", source=SIMULATION, scaling="linear", decimals=0
    )


def _bytes(name: str, title: str) -> Metric:
    return Metric(
        name=name,
        title=title,
        unit="bytes",
        source=SIMULATION,
        scaling="fixed",
        decimals=0,
        gated=True,
    )


CYCLES = replace(_cycles("cycles", "Cycles"), gated=True, shown="always")

DRIVER_CYCLES = _cycles("driver_cycles", "Driver or software")
MOVEMENT_CYCLES = _cycles("movement_cycles", "Data movement")
WAITING_CYCLES = _cycles("waiting_cycles", "Waiting for the engine")
OVERHEAD_CYCLES = _cycles("overhead_cycles", "Call overhead")
UPKEEP_CYCLES = _cycles("upkeep_cycles", "Fences and cache upkeep")
# They sum to `CYCLES`.
PARTS = (DRIVER_CYCLES, MOVEMENT_CYCLES, WAITING_CYCLES, OVERHEAD_CYCLES, UPKEEP_CYCLES)
USER_CYCLES = _cycles("user_cycles", "In the process")
SYSTEM_CALL_CYCLES = _cycles("system_call_cycles", "System calls, interrupts and scheduling")
COPY_CYCLES = _cycles("copy_cycles", "Copies and pinning")
KERNEL_DRIVER_CYCLES = _cycles("kernel_driver_cycles", "Driver, or the kernel's software")
ENGINE_CYCLES = _cycles("engine_cycles", "Engine, and moving its data")
LINUX_ONLY = (USER_CYCLES, SYSTEM_CALL_CYCLES, COPY_CYCLES, KERNEL_DRIVER_CYCLES, ENGINE_CYCLES)
# Under Linux these too sum to `CYCLES`.
LINUX_PARTS = (*LINUX_ONLY, UPKEEP_CYCLES)
OS_CYCLES = _cycles("os_cycles", "OS, within the overhead")
ASSUMED_CYCLES = _cycles("assumed_cycles", "Assumed, within the OS")
# It is not published, but the utilisation follows from it.
COMPUTING_CYCLES = _cycles("computing_cycles", "Cycles in which a core computes")
FREE_CYCLES = _cycles("free_cycles", "Cycles of waiting for a batch")  # nor is this
# A paper may give a part of the cycles as a percentage.
SHARES = {
    each.name.replace("_cycles", "_percent"): each.name for each in (*PARTS, OS_CYCLES, *LINUX_ONLY)
}

CODE_BYTES = _bytes("code_bytes", "Code")
RAM_BYTES = _bytes("ram_bytes", "RAM")


def _end_of_range(name: str, title: str) -> Metric:
    """Over the seeds. A program's report gives the ranges in its profile."""
    return replace(
        _cycles(name, title),
        shown="always",
        shown_if=lambda params, value: ALGORITHM.key in params,
        short_heading=title.replace(" ", "\n"),
    )


MIN_CYCLES = _end_of_range("min_cycles", "Fewest cycles")
MAX_CYCLES = _end_of_range("max_cycles", "Most cycles")

# Those of a whole program.
PRIMITIVE_CYCLES = _cycles("primitive_cycles", "Cycles in the primitives")
CONTEXT_SWITCHES = Metric(
    name="context_switches",
    title="Context switches",
    unit="",
    source=SIMULATION,
    scaling="linear",
    decimals=0,
    shown="always",
    short_heading="Context\nswitches",
)
