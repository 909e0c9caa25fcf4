"""Drivers of register ports behind a bridge that posts writes: a user's own, and that of `mmio`."""

import re
import shlex
from pathlib import Path

import pytest

from cryptodse.config.load import load_config
from cryptodse.firmware.clang import NO_FENCE
from cryptodse.firmware.library import HEADER_FOLDERS
from cryptodse.registry import built_in
from tb.porting.build import link, shell
from tb.porting.chip import BuildPortedChip, failures
from tb.porting.designs import exercises_of
from tb.runs import full

# The example's SHA-256 with the example's driver, beside our Keccak.
DESIGN = """designs:
  - coupling: mmio
    core: {name: classic}
    engines: {keccak: {coupling: mmio}}
"""
EXERCISES = {
    # That core holds one message at a time.
    "own": [each for each in exercises_of("sha-256", every=2) if "context" not in each.name],
    "mmio": exercises_of("keccak-f1600")[:1] + exercises_of("sha3-256", every=6),
}


@pytest.fixture
def built(cli, cache, tmp_path_factory):
    """Build the bundle's driver as its README says, and give a function that runs exercises."""
    cli("init", "own-register-core")
    config = Path("own-register-core.yaml")
    config.write_text(config.read_text().partition("designs:")[0] + DESIGN)
    design = load_config(config, built_in()).listed[0].design
    model = cache.get(BuildPortedChip(design))

    def built(compiler, cflags=""):
        bundle = tmp_path_factory.mktemp("bundle")
        options = f"--config={config}", "--set=engines.keccak.coupling=mmio", f"--out={bundle}"
        finished = cli("generate", "sha-256", "--coupling=mmio", *options)
        assert finished.status == 0, finished.err
        readme = (bundle / "README.md").read_text()
        ours = re.search(rf"With {compiler}:\n\n```sh\n(.*?)\n```", readme, re.DOTALL)[1]
        source, folder = re.search(
            r"Build `(\S+)` with the same flags, and add `(\S+)`", readme
        ).groups()
        shell(cache.tools, ours, bundle, CFLAGS=cflags)
        users = re.sub(r"for file in [^;]*", f"for file in {source}", ours)
        searched = shlex.join([f"-I{folder}", *(f"-isystem{each}" for each in HEADER_FOLDERS)])
        shell(cache.tools, users.replace("$CFLAGS", f"{searched} $CFLAGS"), bundle, CFLAGS=cflags)
        symbols = {name for each in EXERCISES.values() for e in each for name in e.sequence.symbols}
        firmware = link(cache.tools, design, compiler, symbols, bundle, objects=[f"{source}.o"])

        def run(driver, **memory_system):
            folder = tmp_path_factory.mktemp("run")
            return failures(model, firmware, EXERCISES[driver], folder, **memory_system)

        return run

    return built


@pytest.mark.parametrize("compiler", ["GCC", full("clang")])
def test_they_are_right_with_their_fences(built, compiler):
    run = built(compiler)
    assert run("own", posts=True) == []
    assert run("mmio", posts=True) == []


def test_they_fail_without(built):
    run = built("GCC", NO_FENCE)
    assert run("own") == run("mmio") == []
    # The user's driver reads the digest too early. That of `mmio` pops before its pushes arrive,
    # and the pop then blocks them until the core's time-out.
    for driver, fault in ("own", "differs from the reference"), ("mmio", "CDSE_ERROR_ENGINE"):
        found = run(driver, posts=True)
        # It is a race: an interrupt before the read gives the writes time to arrive.
        assert len(found) > len(EXERCISES[driver]) / 2
        assert all(fault in each for each in found), found
