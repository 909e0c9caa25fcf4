"""NIST's SP 800-22, from `sp80022suite`.

That is NIST's C. It reads its templates from the current folder and may print, so it runs in a
process of its own: `python -m` this module, with a byte for each bit in `bits`.
"""

import importlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from cryptodse.toolchain.process import run_tool

MOST_BITS = 1 << 20  # the parameters below are the standard's for about a million
_TEMPLATE_BITS = 9
_BITS, _ANSWERS = "bits", "p-values.json"


@dataclass(frozen=True)
class NistTest:
    """The library gives the least of a test's `p_values`."""

    title: str
    function: str
    fewest_bits: int
    parameter: int | None = None
    p_values: int = 1


TESTS = (
    NistTest("Frequency", "frequency", 100),
    NistTest("Frequency within a block", "block_frequency", 128, 128),
    NistTest("Runs", "runs", 100),
    NistTest("Longest run of ones", "longest_run_of_ones", 128),
    NistTest("Binary matrix rank", "rank", 38_912),
    NistTest("Discrete Fourier transform", "discrete_fourier_transform", 1000),
    NistTest(
        "Non-overlapping templates",
        "non_overlapping_template_matchings",
        10**6,
        _TEMPLATE_BITS,
        148,
    ),
    NistTest("Overlapping template", "overlapping_template_matchings", 10**6, _TEMPLATE_BITS),
    NistTest("Maurer's universal", "universal", 387_840),
    NistTest("Linear complexity", "linear_complexity", 10**6, 500),
    NistTest("Serial", "serial", 1 << 19, 16, 2),
    NistTest("Approximate entropy", "approximate_entropy", 1 << 16, 10),
    NistTest("Cumulative sums", "cumulative_sums", 100, p_values=2),
    NistTest("Random excursions", "random_excursions", 10**6, p_values=8),
    NistTest("Random excursions variant", "random_excursions_variant", 10**6, p_values=18),
)


def p_values_of(bits: bytes, folder: Path) -> dict[NistTest, float | str]:
    """For each test, its least p-value or why it does not apply."""
    (folder / _BITS).write_bytes(bits[:MOST_BITS])
    (folder / "templates").mkdir(exist_ok=True)
    rows = (" ".join(each) + "\n" for each in _aperiodic_templates())
    (folder / "templates" / f"template{_TEMPLATE_BITS}").write_text("".join(rows))
    run_tool("SP 800-22", [sys.executable, "-m", __name__], folder)
    return dict(zip(TESTS, json.loads((folder / _ANSWERS).read_text()), strict=True))


def _aperiodic_templates() -> list[str]:
    """Those that cannot overlap themselves."""
    patterns = (f"{number:0{_TEMPLATE_BITS}b}" for number in range(1 << _TEMPLATE_BITS))
    lengths = range(1, _TEMPLATE_BITS)
    return [each for each in patterns if not any(each.endswith(each[:n]) for n in lengths)]


def _answer(test: NistTest, bits: bytes) -> float | str:
    if len(bits) < test.fewest_bits:
        return f"it needs {test.fewest_bits:,} bits"
    function = getattr(importlib.import_module("sp80022suite"), test.function)
    try:
        return function(bits) if test.parameter is None else function(test.parameter, bits)
    except ValueError:
        if not test.function.startswith("random_excursions"):
            raise
        return "the walk does not return to zero as often as the test needs"


if __name__ == "__main__":
    given = Path(_BITS).read_bytes()
    Path(_ANSWERS).write_text(json.dumps([_answer(test, given) for test in TESTS]))
