"""`verify trng`: the statistical tests, of a simulated source and of a user's samples."""

import hashlib
from pathlib import Path

import pytest

from cryptodse.errors import UsageError
from cryptodse.kinds.random.conditioners import unpacked
from cryptodse.verify.randomness import sp800_22
from cryptodse.verify.randomness.raw_file import read_samples

DATA = hashlib.shake_128(b"samples").digest(2000)
DIGITS = "".join(map(str, unpacked(DATA)))


def bits_of_e(count):
    """From the series of 1/n!, by binary splitting."""

    def part(low, high):
        if high - low == 1:
            return 1, high
        (a, b), (c, d) = part(low, (low + high) // 2), part((low + high) // 2, high)
        return a * d + c, b * d

    above, below = part(0, 70_000)
    return bytes(map(int, f"{((above + below) << count) // below:b}"[:count]))


@pytest.mark.full
def test_the_library_gives_nists_p_values_for_e(tmp_path):
    """SP 800-22, appendix B. Where a test has several, the library gives the least."""
    found = {t.function: p for t, p in sp800_22.p_values_of(bits_of_e(10**6), tmp_path).items()}
    published = {
        "frequency": 0.953749,
        "block_frequency": 0.211072,
        "runs": 0.561917,
        "longest_run_of_ones": 0.718945,
        "rank": 0.306156,
        "discrete_fourier_transform": 0.847187,
        "overlapping_template_matchings": 0.110434,
        "universal": 0.282568,
        "linear_complexity": 0.826335,
        "serial": 0.462921,
        "approximate_entropy": 0.700073,
        "cumulative_sums": 0.669887,
    }
    assert {name: found[name] for name in published} == pytest.approx(published, abs=2e-4)


@pytest.mark.parametrize(
    "contents",
    [
        DATA,
        unpacked(DATA) + b"\1\1\1",
        DIGITS.encode(),
        "\r\n".join(DIGITS).encode("utf-16"),
        ", ".join(DIGITS).encode("utf-8-sig"),
        DATA.hex("\n", 25).encode(),
        ", ".join(f"0x{byte:02X}" for byte in DATA).encode(),
    ],
    ids=["packed", "unpacked", "digits", "lines", "commas", "hex", "an array"],
)
def test_each_form_of_a_file_gives_the_same_samples(tmp_path, contents):
    (tmp_path / "samples").write_bytes(contents)
    assert read_samples(tmp_path / "samples")[0] == DATA


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (b"", "has 0 samples"),
        (DATA[:100], "has 800 samples, read as packed bytes"),
        (f"{DATA.hex()}\nsample 2\n".encode(), "samples:2: 's' is not a hex digit"),
    ],
    ids=["empty", "short", "prose"],
)
def test_a_file_that_cannot_be_tested_is_refused(tmp_path, contents, reason):
    (tmp_path / "samples").write_bytes(contents)
    with pytest.raises(UsageError, match=reason):
        read_samples(tmp_path / "samples")


def test_a_good_file_passes_and_one_that_alternates_fails(cli):
    Path("good").write_bytes(DATA)
    finished = cli("verify", "trng", "--raw=good", "--out=out")
    assert (finished.status, "8 of 8 tests pass on 16,000 bits" in finished.out) == (0, True)
    assert "it needs 38,912 bits" in Path("out/index.html").read_text()

    Path("locked").write_bytes(b"\x55" * 2000)
    finished = cli("verify", "trng", "--raw=locked", "--out=out")
    assert (finished.status, "health tests of period\n" in finished.out) == (1, True)


@pytest.mark.full
def test_the_papers_two_tests_pass_a_dead_source(cli):
    settings = "--set=core.conditioner=automaton", "--set=system.entropy=stuck"
    finished = cli("verify", "trng", "--only=statistics", *settings)
    assert finished.status == 1
    assert "the chip gives no bytes" in finished.out
    assert "chi-square p = 0.3, Kolmogorov-Smirnov p = 0.16" in finished.out
    assert "Binary matrix rank: p = 0" in finished.out


@pytest.mark.full
def test_the_usual_core_passes(cli):
    finished = cli("verify", "trng", "--only=statistics")
    assert (finished.status, "shows no entropy" in finished.out) == (0, True)
