"""Run the benchmark's parts that are named, or all of them."""

import sys
import tempfile
from pathlib import Path

from bench import first_answer, search, simulation, start, sweeps

PARTS = {
    "start": start.measure,
    "first-answer": first_answer.measure,
    "simulation": simulation.measure,
    "cva6": simulation.measure_cva6,
    "sweeps": sweeps.measure,
    "search": search.measure,
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"there is no part {', '.join(unknown)}; the parts are {', '.join(PARTS)}")
for name in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory(prefix="cryptodse-bench-") as folder:
        for line in PARTS[name](Path(folder)):
            print(line, flush=True)
