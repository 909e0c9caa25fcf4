"""IP bundles, as an integrator gets them."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from cryptodse.cpus.cv32e40x.sources import PrepareCv32e40x
from cryptodse.firmware.library import HEADER_FOLDERS
from cryptodse.soc.verilog import GenerateSubsystem
from tb.designs import point
from tb.runs import full

HERE = Path(__file__).parent / "bundles"


@pytest.fixture
def generate(cli, cache):
    def generate(options):
        finished = cli("generate", *options.split(), "--out=ip")
        assert finished.status == 0, finished.err
        return Path("ip").resolve()

    return generate


@pytest.fixture
def tool(cache):
    def tool(*command):
        path = f"{cache.tools.cxx.path.parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            command, capture_output=True, text=True, env={**os.environ, "PATH": path}
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return tool


def clang(cache):
    tools = cache.tools
    target = "--no-default-config", "--target=riscv32-unknown-elf", "-ffreestanding", "-nostdlib"
    return (
        tools.clang.path,
        *target,
        "-O2",
        "-Iip/sw",
        "-fuse-ld=lld",
        f"--ld-path={tools.lld.path}",
    )


@pytest.mark.parametrize(
    ("options", "fact"),
    [
        ("sha-256 --coupling=mmio --bus=axi", "| 0x008 | `COMMAND` |"),
        ("sha-256 --coupling=dma", "| `mem_wdata` | out | 32 |"),
        ("sha-256 --coupling=tight", "That CPU loses results unless it is fixed"),
        ("sha-256 --coupling=coprocessor --xif=1.0", "| `pop` | 0x0000400b | 0xfe00707f |"),
        (
            "aes-128-ctr --coupling=rocc --bus=axi --set=system.bus_bits=128",
            "`m_axi_wdata` | out | 128",
        ),
        ("hmac-sha-256 --coupling=mailbox", "needs a second rv32imc CPU"),
    ],
)
def test_a_bundle_lints_compiles_and_is_described(generate, tool, cache, options, fact):
    bundle = generate(options)
    readme = (bundle / "README.md").read_text()
    assert fact in readme
    (core,) = bundle.glob("*.core")
    files = YAML(typ="safe").load(core.read_text().partition("\n")[2])["filesets"]
    rtl = [bundle / name for name in files["rtl"]["files"]]
    tool(cache.tools.verilator.path, "--lint-only", "--top-module", "cdse_ip", *rtl)
    sources = [bundle / name for name in files["driver"]["files"] if isinstance(name, str)]
    isa = readme.partition("`-march=")[2].partition("`")[0]
    tool(*clang(cache), f"-march={isa}", "-r", *sources, "-o", "driver.o")


def test_the_bundle_is_the_measured_rtl_and_spares_edits(generate, cli, cache):
    measured = cache.get(GenerateSubsystem(point("sha-256", "mmio").design.hardware))
    generate("sha-256 --coupling=dma --set=dma.completion=interrupt")
    bundle = generate("sha-256 --coupling=mmio")
    assert not list(bundle.rglob("dma_interrupt.c"))
    assert (bundle / "rtl/cdse_subsystem.v").read_bytes() == measured.files[0].read_bytes()
    (bundle / "sw/hash.c").write_text("mine")
    assert cli("generate", "sha-256", "--coupling=dma", "--out=ip").status == 2
    assert (bundle / "sw/hash.c").read_text() == "mine"


def test_a_users_driver_keeps_its_names_and_its_bytes(generate, cli, tool, cache):
    cli("init", "own-register-core")
    Path("inc").mkdir()
    Path("inc/by macro.h").write_bytes(b"/* caf\xe9 */")
    with Path("own-register-core/driver.c").open("a") as driver:
        driver.write('#define NAME "by macro.h"\n#include NAME\n')
    config = Path("own-register-core.yaml")
    config.write_text(config.read_text().replace("    driver:", "    includes: inc\n    driver:"))
    user = generate(f"sha-256 --coupling=mmio --config={config}") / "sw/sha2/user"
    assert (user / "inc/by macro.h").read_bytes() == b"/* caf\xe9 */"
    assert "add `sw/sha2/user/inc`, `sw/sha2` to" in Path("ip/README.md").read_text()
    searched = [f"-I{each}" for each in (user / "inc", user.parent, *HEADER_FOLDERS)]
    tool(*clang(cache), *searched, "-r", *Path("ip/sw").rglob("*.c"), "-o", "driver.o")


@pytest.mark.parametrize("latency", [full(0), 1, full(2)])
def test_the_bundle_of_a_users_register_core_lints(generate, cli, tool, cache, latency):
    cli("init", "own-register-core")
    config = Path("own-register-core.yaml")
    config.write_text(config.read_text().replace("read_latency: 1", f"read_latency: {latency}"))
    rtl = generate(f"sha-256 --coupling=mmio --config={config}").glob("rtl/*.v")
    tool(cache.tools.verilator.path, "--lint-only", "--top-module", "cdse_ip", *rtl)


def test_fusesoc_reads_the_core_file(generate, tool):
    generate("sha-256 --coupling=mmio")
    fusesoc = sys.executable, "-m", "fusesoc.main", "--cores-root=ip"
    tool(*fusesoc, "run", "--setup", "--target=lint", "cryptodse:ip:sha2_mmio")
    assert len(list(Path("build").rglob("*.v"))) == 2


def test_a_bundle_builds_and_runs_with_no_cryptodse(generate, tool, cache):
    """From the bundle on, only clang, Verilator and make are at work."""
    bundle, cpu = generate("sha-256 --coupling=mmio"), cache.get(PrepareCv32e40x()).files
    Path("link.ld").write_text("SECTIONS { .all 0 : { KEEP(*(.start)) *(.text* .*data* .*bss*) } }")
    linking = "-Tlink.ld", "-Wl,--gc-sections,--oformat=binary", "-ffunction-sections"
    sources = HERE / "main.c", *bundle.glob("sw/**/*.c")
    chip = "-march=rv32imc", "-DCDSE_REGISTERS_BASE=0x70000000"
    tool(*clang(cache), *chip, *linking, *sources, "-o", "firmware.bin")
    code = Path("firmware.bin").read_bytes()
    words = (code[at : at + 4][::-1].hex() for at in range(0, len(code), 4))
    Path("firmware.hex").write_text("\n".join(words))
    quickly = "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"
    options = "--binary", "-Wno-fatal", "-Wno-BLKANDNBLK", "--top-module", "chip", *quickly
    tool(cache.tools.verilator.path, *options, *cpu, *bundle.glob("rtl/*.v"), HERE / "chip.sv")
    assert "".join(tool("obj_dir/Vchip").split()[:8]) == hashlib.sha256(b"abc").hexdigest()
