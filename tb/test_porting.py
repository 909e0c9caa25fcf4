"""A bundle's driver on other chips than ours: built by its README's commands, with either
compiler, behind posted writes and a cache, and on a CPU that makes no misaligned access."""

import random
import re
from pathlib import Path

import pytest

from cryptodse.firmware.build_commands import MEASURED_FLAGS, build_commands
from cryptodse.firmware.clang import MISALIGNED
from cryptodse.firmware.compile import Compile
from cryptodse.firmware.sources import api_sources
from cryptodse.interfaces.algorithm import InputError
from cryptodse.interfaces.calls import Exercise, Status
from cryptodse.interfaces.params import Params
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.keyed.script import Script
from cryptodse.stages.stage import write_files
from tb.designs import point
from tb.porting.build import CACHE_HOOKS, build, link, shell
from tb.porting.chip import BuildPortedChip, failures
from tb.porting.designs import CHIPS, design_of, exercises_of

INTERRUPT = "engines.keccak.dma.completion=interrupt"
UNORDERED = {"posts": True, "holds": True}


@pytest.fixture
def ported(cache, tmp_path_factory):
    """Build firmware for a chip, or else the design's own. Gives a function that runs it."""

    def ported(chip, compiler, exercises, *settings, design=None, **flags):
        model = cache.get(BuildPortedChip(design_of(CHIPS[chip]) if chip else design))
        design = design or design_of(CHIPS[chip], *settings)
        folder = tmp_path_factory.mktemp("bundle")
        firmware = build(cache.tools, design, compiler, exercises, folder, **flags)

        def run(chosen=exercises, **memory_system):
            folder = tmp_path_factory.mktemp("run")
            return failures(model, firmware, chosen, folder, **memory_system)

        return run

    return ported


def test_gcc_builds_a_driver_that_is_right_behind_posted_writes_and_a_cache(ported):
    exercises = exercises_of("sha3-256", "sha-256", "aes-128-gcm", every=3)
    run = ported("first", "GCC", exercises, INTERRUPT, cflags=CACHE_HOOKS)
    assert run(posts=True, line_bytes=64) == []
    # With lines of one byte, a hook that misses a single byte gives a wrong result.
    assert run(line_bytes=1) == []


def test_the_default_driver_is_right_where_the_measured_code_is_not(ported):
    dma = exercises_of("keccak-f1600")[:1]
    mailbox = [each for each in exercises_of("aes-128-ctr") if each.name.endswith(", 33 bytes")]
    tight = exercises_of("sha-256", every=6)
    exercises = dma + mailbox + tight
    assert ported("first", "clang", exercises)(**UNORDERED) == []

    measured = ported("first", "clang", exercises, cflags=" ".join(MEASURED_FLAGS), guest_cflags="")
    assert measured(dma) == []
    (early,) = measured(dma, posts=True)  # it returns CDSE_OK before the engine starts
    assert "differs from the reference" in early
    assert measured(mailbox) == []
    assert measured(mailbox, holds=True)
    assert "a misaligned access" in measured(tight)[0]
    assert measured(dma, line_bytes=1)


@pytest.mark.full
def test_gcc_builds_mmio_rocc_and_a_mailbox_of_hashes(ported):
    exercises = exercises_of("shake128", "keccak-f1600", "hmac-sha-256", "aes-128-xts", every=4)
    run = ported("second", "GCC", exercises, cflags=CACHE_HOOKS)
    assert run(posts=True, line_bytes=1) == []


@pytest.mark.full
def test_gcc_builds_tight_and_coprocessor(ported):
    exercises = exercises_of("keccak-f1600", "sha-512", "aes-128-gcm", "aes-128-cbc", every=8)
    assert ported("third", "GCC", exercises)() == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("compiler", "algorithm", "firmware"),
    [
        ("GCC", "sha3-256", "portable"),
        ("GCC", "sha-256", "tuned"),
        ("GCC", "aes-128-gcm", "constant-time"),
        ("clang", "sha3-256", "tuned"),
        ("clang", "aes-128-gcm", "tuned"),
    ],
)
def test_software_makes_no_misaligned_access(ported, compiler, algorithm, firmware):
    design = point(algorithm, "software", f"firmware={firmware}").design
    assert ported("third", compiler, exercises_of(algorithm, every=9), design=design)() == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "every"),
    [
        ("x25519 dma", 1),
        ("rsa-1024-pss dma", 3),
        ("ecdsa-p256 tight", 99),
        ("chacha20-poly1305 software", 3),
        ("chacha20-poly1305 dma core.instances=2", 1),
        ("aes-128-ccm mailbox core.queue=true", 1),
        ("trng dma core.sample_cycles=1", 1),
    ],
)
def test_gcc_builds_the_other_families_and_a_queue(ported, design, every):
    chosen = point(*design.split())
    exercises = chosen.algorithm.exercises(random.Random(0), chosen.params)[::every]
    short = [each for each in exercises if sum(b.size for b in each.sequence.buffers) < 30_000]
    run = ported(None, "GCC", short, design=chosen.design, cflags=CACHE_HOOKS)
    assert run(posts=True, line_bytes=1) == []


def test_the_readme_builds_the_measured_code(cli, cache):
    algorithm, coupling = "sha-256", "mmio"
    assert cli("generate", algorithm, f"--coupling={coupling}", "--out=ip").status == 0
    bundle, chosen = Path("ip").resolve(), point(algorithm, coupling)
    readme = (bundle / "README.md").read_text().partition("## Driver")[2]
    clang, gcc, measured_flags = re.findall(r"```sh\n(.*?)\n```", readme, re.DOTALL)
    assert {"clang": clang, "GCC": gcc} == build_commands(chosen.design).driver

    shell(cache.tools, f"{measured_flags}\n{clang}", bundle)
    symbols = chosen.algorithm.sample(chosen.workload).symbols
    built = link(cache.tools, chosen.design, "clang", symbols, bundle, harness_flags=MISALIGNED)
    measured = cache.get(Compile(chosen.design, symbols))
    code = (built.folder / "firmware.bin").read_bytes()
    assert code == (measured.folder / "firmware.bin").read_bytes()


def test_half_of_the_cache_hooks_do_not_compile(cache, tmp_path):
    design = point("sha-256", "dma").design
    write_files(tmp_path / "sw", api_sources(design))
    command = build_commands(design).driver["clang"]
    with pytest.raises(AssertionError, match="define all of"):
        shell(cache.tools, command, tmp_path, CFLAGS="-DCDSE_CACHE_CLEAN(a,b)=")


@pytest.mark.full
def test_xts_takes_at_most_a_million_blocks(ported):
    """The buffers are outside RAM, so a length that is allowed gets the mailbox's own refusal."""
    xts, most = point("aes-128-xts", "mailbox").algorithm, 16 * 2**20
    xts.check(Params({"workload.bytes": most}))
    with pytest.raises(InputError, match="takes at most 16,777,216 bytes"):
        xts.check(Params({"workload.bytes": most + 1}))

    script = Script(xts.symbol, xts.rules)
    key = script.load(KeyedRequest(b"", key=random.Random(0).randbytes(32)))
    for name in ("encrypt", "decrypt"):
        script.call(name, key, 0, 0, most, 0, returns=Status.ERROR_REQUEST)
        script.call(name, key, 0, 0, most + 1, 0, returns=Status.ERROR_LENGTH)
    assert ported("first", "clang", [Exercise("", script.call_sequence(), b"")])() == []
