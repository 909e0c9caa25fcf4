"""Chi-square, Kolmogorov-Smirnov and SP 800-22 on some bytes, with what a page plots of them."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path

import numpy

from cryptodse.errors import UsageError
from cryptodse.kinds.random.conditioners import unpacked
from cryptodse.verify.randomness import sp800_22

# For each of the 17 tests, so that a perfect source fails any of them less than once in a hundred.
LEVEL = 0.0005
FEWEST_BYTES = 5 * 256  # chi-square needs five of each value
CHI_SQUARE, KOLMOGOROV_SMIRNOV = "Chi-square of bytes", "Kolmogorov-Smirnov of 32-bit words"
_PLOTTED_POINTS = 512
_ROWS, _ROW_BITS = 80, 128


@dataclass(frozen=True)
class Result:
    """`p` is the least of the test's `count` p-values. Without it, `reason` says why."""

    title: str
    p: float | None
    count: int = 1
    reason: str = ""

    @property
    def level(self) -> float:
        return LEVEL / self.count

    @property
    def fails(self) -> bool:
        return self.p is not None and not self.p >= self.level  # as a NaN does


@dataclass(frozen=True)
class Statistics:
    """`deviations` are the words' distribution less the uniform one, at even steps.

    Kolmogorov-Smirnov fails if one passes `deviation_limit`.
    """

    origin: str
    bits: int
    results: list[Result]
    byte_counts: list[int]
    deviations: list[float]
    deviation_limit: float
    bitmap: list[list[int]]  # the first bits, in rows


def check_installed() -> None:
    if not all(map(importlib.util.find_spec, ("scipy", "sp80022suite"))):
        raise UsageError(
            "the statistical tests need SciPy and sp80022suite, which is built with a C compiler: "
            "install cryptodse with its extra, as in pip install '.[statistics]'"
        )


def statistics_of(data: bytes, origin: str, folder: Path) -> Statistics:
    from scipy import stats

    byte_counts = numpy.bincount(numpy.frombuffer(data, numpy.uint8), minlength=256)
    words = numpy.sort(numpy.frombuffer(data, "<u4", len(data) // 4)) / 2**32
    results = [
        Result(CHI_SQUARE, float(stats.chisquare(byte_counts).pvalue)),
        Result(KOLMOGOROV_SMIRNOV, float(stats.kstest(words, "uniform").pvalue)),
    ]
    bits = unpacked(data[: sp800_22.MOST_BITS // 8])
    for test, p in sp800_22.p_values_of(bits, folder).items():
        title = f"SP 800-22: {test.title}"
        if isinstance(p, str):
            results.append(Result(title, None, reason=p))
        else:
            results.append(Result(title, p, test.p_values))
    steps = numpy.linspace(0, 1, _PLOTTED_POINTS + 1)
    deviations = numpy.searchsorted(words, steps, side="right") / len(words) - steps
    limit = float(stats.kstwo.isf(LEVEL, len(words)))
    rows = [[*bits[_ROW_BITS * row :][:_ROW_BITS]] for row in range(_ROWS)]
    return Statistics(
        origin, 8 * len(data), results, byte_counts.tolist(), deviations.tolist(), limit, rows
    )
