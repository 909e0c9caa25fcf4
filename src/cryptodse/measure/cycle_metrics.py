"""The metrics that a simulation gives."""

from dataclasses import replace

from cryptodse.interfaces.metrics import Metric, Source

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
PARTS = (DRIVER_CYCLES, MOVEMENT_CYCLES, WAITING_CYCLES, OVERHEAD_CYCLES)  # they sum to `CYCLES`
OS_CYCLES = _cycles("os_cycles", "OS, within the overhead")
ASSUMED_CYCLES = _cycles("assumed_cycles", "Assumed, within the OS")
# It is not published, but the utilisation follows from it.
COMPUTING_CYCLES = _cycles("computing_cycles", "Cycles in which a core computes")
# A paper may give a part of the cycles as a percentage.
SHARES = {each.name.replace("_cycles", "_percent"): each.name for each in (*PARTS, OS_CYCLES)}

CODE_BYTES = _bytes("code_bytes", "Code")
RAM_BYTES = _bytes("ram_bytes", "RAM")

# Those of a whole program.
MIN_CYCLES = _cycles("min_cycles", "Fewest cycles")
MAX_CYCLES = _cycles("max_cycles", "Most cycles")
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
