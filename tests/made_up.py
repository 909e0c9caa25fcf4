"""Results with made-up figures, for testing what reads them."""

import json
from pathlib import Path

HOSTILE = "</script><img src=x onerror=alert(1)>[/bold] %{x} \\input{a}_$&|"


def point(name, cycles, luts, size=200, params=None, metrics=None, **fields):
    params = {"workload.algorithm": "sha3-256", "workload.bytes": size, "coupling": name} | {
        "system.clock_mhz": 50,
        "system.wait_states": 0,
        "synthesis.target": "xcup",
        **(params or {}),
    }
    figures = {"cycles": cycles, "luts": luts, "system_luts": luts + 5000, "code_bytes": 900}
    figures |= {"core_luts": luts * 3 // 4, "coupling_luts": luts // 3}
    if cycles:
        figures["throughput_mbps"] = mbps = size * 400 / cycles
        figures["kbps_per_system_lut"] = 1000 * mbps / (luts + 5000)
        figures["kbps_per_lut"] = 1000 * mbps / luts if luts else None
    made = {"status": "ok", "params": params, "metrics": figures | (metrics or {})}
    return {"id": "-".join(map(str, params.values()))} | made | fields


def results(*points, **fields):
    return {"schema": 1, "name": "n", "tools": {"yosys": "9.87"}, "points": list(points)} | fields


def save(folder, *points, **fields):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "results.json").write_text(json.dumps(results(*points, **fields)))
    return folder
