"""The tables and sentences of the docs that quote the reference results."""

import csv
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cryptodse
from cryptodse.report.labels import number_text, size_text
from cryptodse.results.choice import choose
from cryptodse.results.groups import Group
from cryptodse.results.model import Results
from cryptodse.results.point import PointResult

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "reports" / "reference"
ECP5_TIMING = ROOT / "reports" / "ecp5_timing.csv"

Settings = Mapping[str, Any]  # by the last part of each key


@cache
def _results(name: str) -> Results:
    return cryptodse.load_results(REFERENCE / f"{name}.json")


def _points(name: str, **settings: Any) -> list[PointResult]:
    """The points of that sweep with these settings, each named by the last part of its key."""

    def matches(point: PointResult) -> bool:
        own = {key.rpartition(".")[2]: value for key, value in point.params.items()}
        return all(own.get(key) == value for key, value in settings.items())

    return [*filter(matches, _results(name).points)]


def _point(name: str, **settings: Any) -> PointResult:
    (point,) = _points(name, **settings)
    return point


def _text(point: PointResult, metric: str) -> str:
    return number_text(point.figure(metric))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    lines.insert(1, "|---|" + "--:|" * (len(headings) - 1))
    return "\n".join(lines)


def _by_size(
    name: str, sizes: Sequence[int], designs: Mapping[str, Settings], extras: Mapping[str, str]
) -> str:
    """Each design's cycles at each size, then its added LUTs and the `extras`, by heading."""
    columns = {"Added LUTs": "luts", **extras}
    rows = []
    for label, settings in designs.items():
        points = [_point(name, bytes=size, **settings) for size in sizes]
        cycles = (_text(point, "cycles") for point in points)
        rows.append([label, *cycles, *(_text(points[0], metric) for metric in columns.values())])
    return _table(["Design", *(f"Cycles, {size_text(size)}" for size in sizes), *columns], rows)


def _in_software(couplings: Sequence[str], firmwares: Sequence[str]) -> dict[str, Settings]:
    return {
        f"`{coupling}`, {firmware}": {"coupling": coupling, "firmware": firmware}
        for coupling in couplings
        for firmware in firmwares
    }


def _headline() -> str:
    designs = {
        "software, tuned assembly": {"coupling": "software", "firmware": "tuned"},
        "`tight`: a rotate instruction": {"coupling": "tight", "firmware": "tuned"},
        "`mmio`: registers": {"coupling": "mmio", "rounds_per_cycle": 1},
        "`coprocessor`: CV-X-IF": {"coupling": "coprocessor", "rounds_per_cycle": 1},
        "`dma`": {"coupling": "dma", "rounds_per_cycle": 1},
    }
    rows = []
    for label, settings in designs.items():
        point = _point("keccak", bytes=200, **settings)
        rows.append([label, *(_text(point, metric) for metric in ("cycles", "speedup", "luts"))])
    sha2 = _point("sha2", bytes=4096, coupling="dma", rounds_per_cycle=1)
    aes = _point("aes", bytes=4096, coupling="dma", datapath_bits=128)
    fastest, folded = (
        _point("ml-kem", coupling="dma", fold=1),
        _point("ml-kem", coupling="mmio", fold=25),
    )
    return (
        f"{_table(['Coupling', 'Cycles', 'Speed-up', 'Added LUTs'], rows)}\n\n"
        f"At 4 KiB over `dma`, SHA-256 gains {_text(sha2, 'speedup')}x for {_text(sha2, 'luts')} "
        f"LUTs, and AES-128-GCM {_text(aes, 'speedup')}x for {_text(aes, 'luts')}.\n"
        "A whole program gains far less: our own ML-KEM-768 gets "
        f"{_text(fastest, 'speedup')}x from the fastest design above, and "
        f"{_text(folded, 'speedup')}x from a folded Keccak of {_text(folded, 'luts')} LUTs."
    )


def _keccak() -> str:
    designs = _in_software(("software", "tight"), ("portable", "tuned"))
    for coupling in ("coprocessor", "mmio", "dma"):
        for count, rounds in ((1, "1 round"), (2, "2 rounds")):
            designs[f"`{coupling}`, {rounds}"] = {"coupling": coupling, "rounds_per_cycle": count}
    plain, offloading = (
        _point("keccak", bytes=200, coupling=coupling, firmware="tuned").metrics
        for coupling in ("software", "tight")
    )
    return (
        f"{_by_size('keccak', (200, 4096), designs, {'Added FFs': 'ffs'})}\n\n"
        f"The CPU is {plain.system_luts:,} LUTs, or "
        f"{offloading.system_luts - offloading.luts:,} with CV-X-IF."
    )


def _sha2() -> str:
    designs = _in_software(("software", "tight"), ("portable", "tuned"))
    for coupling in ("coprocessor", "mmio"):
        designs[f"`{coupling}`, with the buffer"] = {"coupling": coupling}
    designs["`dma`"] = {"coupling": "dma", "rounds_per_cycle": 1}
    for count in (2, 4):
        designs[f"`dma`, {count} rounds, with the buffer"] = {"rounds_per_cycle": count}
    return _by_size("sha2", (64, 4096), designs, {"Code bytes": "code_bytes"})


def _aes() -> str:
    designs = _in_software(("software",), ("portable", "tuned", "constant-time"))
    designs |= {f"`{each}`": {"coupling": each} for each in ("tight", "coprocessor", "mmio")}
    designs["`dma`"] = {"coupling": "dma", "datapath_bits": 128}
    designs["`dma`, 32-bit datapath, composite S-box, 4-bit digit"] = {"datapath_bits": 32}
    return _by_size("aes", (64, 4096), designs, {"Code bytes": "code_bytes"})


def _chacha() -> str:
    designs = _in_software(("software", "tight"), ("portable", "tuned"))
    designs["`mmio`, 1 quarter-round, 8 bits"] = {"multiplier_bits": 8}
    designs |= {f"`{each}`": {"coupling": each, "multiplier_bits": 32} for each in ("mmio", "dma")}
    return _by_size("chacha", (64, 4096), designs, {"DSPs": "dsps", "Code bytes": "code_bytes"})


def _buses() -> str:
    designs = {
        f"`{coupling}`, `{bus}`": {"coupling": coupling, "bus": bus}
        for coupling in ("mmio", "dma")
        for bus in ("obi", "axi", "apb", "ahb")
    }
    return _by_size("buses", (64, 16384), designs, {})


def _ml_kem() -> str:
    designs = {"`software`": {"coupling": "software"}, "`tight`": {"coupling": "tight"}}
    for fold in (50, 25, 1):
        for coupling in ("mmio", "dma"):
            label = f"`{coupling}`, fold {fold}" if fold > 1 else f"`{coupling}`"
            designs[label] = {"coupling": coupling, "fold": fold}
    regions = {
        "Key generation": "keygen",
        "Encapsulation": "encapsulate",
        "Decapsulation": "decapsulate",
    }
    metrics = {
        "Speed-up": "speedup",
        "Keccak's own speed-up": "primitive_speedup",
        "Added LUTs": "luts",
    }
    rows, labels = [], {}
    for label, settings in designs.items():
        point = _point("ml-kem", **settings)
        assert point.profile
        cycles = (f"{point.profile.regions[name].cycles:,}" for name in regions.values())
        rows.append([label, *cycles, *(_text(point, metric) for metric in metrics.values())])
        labels[point.id] = label
    software = _point("ml-kem", coupling="software").metrics
    share = software.primitive_cycles / software.cycles
    return (
        f"{_table(['Design', *regions, *metrics], rows)}\n\n"
        f"Keccak is {share:.0%} of the software's cycles, so no engine can give more than "
        f"{1 / (1 - share):.1f}x.\n"
        f"The best design under 2,000 LUTs is {labels[_best('ml-kem').id]}."
    )


def _best(name: str) -> PointResult:
    results = _results(name)
    choice = choose(Group(results.points), results)
    assert choice
    return choice.point


def _program_front(config: str, families: dict[str, str]) -> str:
    """`families` has the title of each."""

    def engine(point: PointResult, family: str) -> str:
        coupling = f"`{point.params[f'engines.{family}.coupling']}`"
        if bits := point.params.get(f"engines.{family}.core.multiplier_bits"):
            return f"{coupling}, {bits} bits"
        is_folded = point.params.get(f"engines.{family}.core.fold", 1) != 1
        return f"{coupling}, folded" if is_folded else coupling

    front = sorted(Group(_results(config).points).front(), key=lambda each: each.metrics.luts)
    metrics = {"cycles": "Cycles", "speedup": "Speed-up", "luts": "Added LUTs", "dsps": "DSPs"}
    rows = [
        ["; ".join(engine(point, each) for each in families), *(_text(point, m) for m in metrics)]
        for point in front
    ]
    return _table(["; ".join(families.values()), *metrics.values()], rows)


def _tls13() -> str:
    families = {"keccak": "Keccak", "sha2": "SHA-2", "aes": "AES", "pka": "public keys"}
    return _program_front("tls13", families)


def _secure_boot() -> str:
    return _program_front("secure-boot", {"sha2": "SHA-2", "pka": "public keys"})


def _energy() -> str:
    designs = {f"`{each}`": {"coupling": each} for each in ("software", "tight", "mmio")}
    designs |= {f"`dma`, {each}": {"completion": each} for each in ("poll", "interrupt")}
    parts = {"CPU": "cpu_", "Core": "core_", "Coupling": "coupling_", "Memory, assumed": "memory_"}
    parts |= {"Leakage": "leakage_", "Sum": "", "Of it, glitches": "glitch_"}
    rows = []
    for label, settings in designs.items():
        point = _point("energy", bytes=4096, **settings)
        shares = (getattr(point.metrics, f"{part}energy_pj") / 4096 for part in parts.values())
        figures = (_text(point, metric) for metric in ("gate_equivalents", "estimated_fmax_mhz"))
        rows.append([label, *(f"{share:,.1f}" for share in shares), *figures])
    return _table(["Design", *parts, "Added GE", "Est. MHz"], rows)


def _cpus() -> str:
    systems = {
        "CV32E40X": {"cpu": "cv32e40x"},
        "Ibex": {"cpu": "ibex", "fetch_wait_states": 0},
        "Ibex, flash with 3 wait states": {
            "cpu": "ibex",
            "fetch_wait_states": 3,
            "icache_bytes": 0,
        },
        "the same, 2 KiB cache, warm": {"cpu": "ibex", "icache_bytes": 2048},
    }
    for cpu, title in {"vexriscv": "VexRiscv", "cva6": "CVA6"}.items():
        systems[f"{title}, latency 20, warm"] = {"cpu": cpu, "caches": "warm"}
        systems[f"{title}, latency 20, cold"] = {"cpu": cpu, "caches": "cold"}
    couplings = ("software", "tight", "coprocessor", "mmio", "dma")

    def fastest(**settings: Any) -> PointResult | None:
        return min(_points("cpus", **settings), key=lambda p: p.metrics.cycles, default=None)

    tables = []
    for algorithm in ("sha3-256", "aes-128-gcm"):
        rows = []
        for label, system in systems.items():
            found = (fastest(algorithm=algorithm, coupling=each, **system) for each in couplings)
            rows.append([label, *(_text(each, "cycles") if each else "" for each in found)])
        tables.append(_table([algorithm, *(f"`{each}`" for each in couplings)], rows))
    alone = {
        "CV32E40X": systems["CV32E40X"],
        "Ibex": systems["Ibex"],
        "Ibex with the cache": {"icache_bytes": 2048},
        "VexRiscv": {"cpu": "vexriscv"},
        "CVA6": {"cpu": "cva6"},
    }
    first = {label: _points("cpus", coupling="software", **s)[0] for label, s in alone.items()}
    rows = [[k, _text(p, "system_luts"), _text(p, "estimated_fmax_mhz")] for k, p in first.items()]
    return "\n\n".join([*tables, _table(["The CPU alone", "LUTs", "Estimated MHz"], rows)])


def _ecp5_timing() -> str:
    rows = []
    for row in csv.DictReader(ECP5_TIMING.read_text().splitlines()):
        if row["use"] == "held out":
            routed, estimated = float(row["routed_mhz"]), float(row["estimated_mhz"])
            error = estimated / routed - 1
            rows.append(
                [f"`{row['design']}`", f"{routed:.1f}", f"{estimated:.1f}", f"{error:+.0%}"]
            )
    return _table(["Design", "Routed MHz", "Estimated MHz", "Error"], rows)


BLOCKS: dict[str, Callable[[], str]] = {
    "headline": _headline,
    "keccak": _keccak,
    "sha2": _sha2,
    "aes": _aes,
    "chacha": _chacha,
    "buses": _buses,
    "cpus": _cpus,
    "ml-kem": _ml_kem,
    "secure-boot": _secure_boot,
    "tls13": _tls13,
    "energy": _energy,
    "ecp5-timing": _ecp5_timing,
}
