"""Real Linux on CVA6. What needs the kernel's build is marked `full`."""

import hashlib
import os
import random
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from Crypto.Cipher import AES

from cryptodse import load_results
from cryptodse.config.load import load_config
from cryptodse.errors import UsageError
from cryptodse.firmware.compile import RUN_PROGRAM, Compile
from cryptodse.interfaces.calls import Call, CallSequence, Symbol
from cryptodse.interfaces.params import Params
from cryptodse.linux.source import check_kernel_can_be_built
from cryptodse.measure.cycle_metrics import LINUX_PARTS, PARTS
from cryptodse.measure.extrapolation import growth_under_linux
from cryptodse.measure.operating_system import OperatingSystem
from cryptodse.measure.program_run import ProgramRun
from cryptodse.registry import built_in
from cryptodse.resources import PACKAGE
from cryptodse.sim.events import read_events
from cryptodse.sim.system import Completed, Job, run_jobs
from cryptodse.stages.scheduler import obtain
from tb.designs import point

LINUX = ("system.cpu=cva6", "system.os.kernel=linux")
SET_LINUX = [f"--set={each}" for each in LINUX]
IOCTL, AF_ALG = "system.os.interface=ioctl", "system.os.interface=af-alg"
AES_MODES = "core.algorithms=" + ",".join(
    f"aes-256-{m}" for m in ("ecb", "cbc", "ctr", "gcm", "ccm", "xts", "cmac")
)
CHACHA = "core.algorithms=chacha20-poly1305,chacha20"


def swept(cli, *settings):
    options = (f"--set={each}" for each in (*LINUX, "synthesis.target=none", *settings))
    finished = cli("sweep", *options, "--out=r")
    assert finished.status == 0, finished.err
    return load_results("r").points


def test_a_point_stands_beside_software_in_the_process_and_in_the_kernel(cli):
    settings = (*SET_LINUX, "--set=workload.algorithm=sha-256", "--set=workload.bytes=64")
    lines = cli("sweep", *settings, "--set=coupling=dma,rocc", "--dry-run").out.splitlines()
    assert [line.split("  ")[2] for line in lines[:4]] == [
        *(f"software {each}" for each in ("tuned", "portable", "kernel")),
        "dma af-alg",
    ]
    assert "Linux's driver is for mmio, dma and mailbox, not rocc" in lines[4]


def test_the_defaults_under_linux():
    sleeping, signing = point("sha-256", "dma", *LINUX), point("ecdsa-p256", "mmio", *LINUX)
    assert (sleeping.params["dma.completion"], sleeping.params["system.os.interface"]) == (
        "interrupt",
        "af-alg",
    )
    assert signing.params["system.os.interface"] == "ioctl"
    plain = point("sha-256", "dma", "system.cpu=cva6")
    assert point("sha-256", "dma", "system.cpu=cva6", "system.os.kernel=none") == plain
    assert "system.os.kernel" not in plain.params


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ("sha-256 dma system.cpu=ibex", "Ibex cannot run Linux; set system.cpu to cva6"),
        ("sha-256 dma system.os.call_cycles=5", "with no real kernel"),
        ("sha-256 software system.os.interface=ioctl", "a design with a core"),
        ("shake128 dma system.os.interface=af-alg", "af-alg does not reach shake128"),
        ("shake128 software firmware=kernel", "firmware"),
        ("aes-128-gcm dma workload.bytes=1MiB", "af-alg takes 128 KiB of aes-128-gcm at most"),
        ("aes-128-gcm dma workload.iv_bytes=8", "only an IV of 12 bytes"),
        ("aes-128-gcm dma core.queue=true", "does not use a queue"),
        ("trng dma", "does not serve trng"),
        (
            "sha-256 dma engines.aes.coupling=dma engines.aes.dma.completion=poll",
            "all or none must be polled",
        ),
    ],
)
def test_what_linux_cannot_run_is_refused(design, message):
    algorithm, coupling, *settings = design.split()
    with pytest.raises(UsageError, match=message):
        point(algorithm, coupling, *LINUX, *settings)


def test_what_is_missing_is_named_with_its_remedy(cli, monkeypatch, tmp_path):
    (tmp_path / "linux.tar").touch()
    monkeypatch.setenv("CRYPTODSE_LINUX", "linux.tar")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match=r"needs make, gcc, bison.* apt install make gcc bison"):
        check_kernel_can_be_built()
    monkeypatch.setenv("CRYPTODSE_LINUX", "nowhere")
    finished = cli("doctor")
    assert (finished.status, "CRYPTODSE_LINUX=nowhere is neither" in finished.out) == (1, True)


@pytest.mark.full
def test_another_series_of_linux_is_refused(cli, monkeypatch):
    Path("tree/arch/riscv").mkdir(parents=True)
    Path("tree/arch/riscv/Kconfig").touch()
    Path("tree/Makefile").write_text("VERSION = 5\nPATCHLEVEL = 10\nSUBLEVEL = 2\n")
    monkeypatch.setenv("CRYPTODSE_LINUX", "tree")
    finished = cli("run", "sha-256", "--coupling=software", *SET_LINUX, "--input=tree/Makefile")
    assert (finished.status, "tree is Linux 5.10.2; name one of Linux 6.1" in finished.err) == (
        1,
        True,
    )


@pytest.mark.full
@pytest.mark.parametrize("coupling", ["mmio", "dma", "mailbox"])
def test_the_cycles_are_split_and_none_is_assumed(cli, coupling):
    workload = ("workload.algorithm=sha-256", "workload.bytes=16k")
    points = swept(cli, *workload, f"coupling={coupling}", "system.os.interface=af-alg,ioctl")
    by_name = {
        p.params.get("firmware") or p.params["system.os.interface"]: p.metrics for p in points
    }
    for metrics in by_name.values():
        for parts in (PARTS, LINUX_PARTS):
            assert sum(getattr(metrics, each.name) for each in parts) == metrics.cycles
        assert metrics.assumed_cycles == 0
    user, kernel, pinning = by_name["tuned"], by_name["kernel"], by_name["ioctl"]
    assert user.user_cycles == user.cycles
    assert kernel.kernel_driver_cycles > 0.9 * kernel.cycles
    assert min(pinning.engine_cycles, pinning.kernel_driver_cycles, pinning.copy_cycles) > 0
    if coupling == "mmio":  # nearly all is the pushing of 4,096 words, which is the engine's share
        assert pinning.engine_cycles > 10 * pinning.kernel_driver_cycles
    assert (pinning.upkeep_cycles > 0) == (coupling != "mmio")
    assert pinning.cycles < by_name["af-alg"].cycles < user.cycles
    assert load_results("r").tools["linux"].startswith("6.1.")


@pytest.mark.full
def test_sha_256_through_the_mailbox(cli):
    """Bounds, since Debian's kernel changes with each of its updates."""
    design = ("coupling=mailbox", "mailbox.completion=interrupt,poll", IOCTL, "workload.bytes=16k")
    *_, sleeping, polling = (
        each.metrics for each in swept(cli, "workload.algorithm=sha-256", *design)
    )
    assert polling.limit_percent > 58 and sleeping.limit_percent > 50
    assert sleeping.system_call_cycles > 3 * polling.system_call_cycles


@pytest.mark.full
@pytest.mark.parametrize(
    "design",
    [
        "sha3-256 mmio",
        "sha-256 mailbox",
        f"aes-256-cbc dma {AES_MODES}",
        f"chacha20 mailbox {CHACHA}",
        "aes-128-gcm mailbox core.algorithms=aes-128-gcm,aes-192-gcm,aes-256-gcm,aes-128-ccm",
        "sha-256 dma system.data_cache=write-back",
    ],
)
def test_the_kernels_own_self_tests_pass(cli, design):
    algorithm, coupling, *settings = design.split()
    options = (f"--set={each}" for each in settings)
    finished = cli(
        "verify", algorithm, f"--coupling={coupling}", *SET_LINUX, *options, "--only=linux"
    )
    assert (finished.status, "-cryptodse" in finished.out) == (0, True), finished.out


@pytest.mark.full
def test_they_fail_on_a_broken_core(cli):
    assert cli("init", "own-block-cipher").status == 0
    rtl = Path("own-block-cipher/aes128.sv")
    rtl.write_text(rtl.read_text().replace("256'h637c777b", "256'h637c777a"))
    design = (
        "aes-128-ctr",
        "--config=own-block-cipher.yaml",
        "--coupling=mmio",
        "--set=core.algorithms=aes-128-ctr",
    )
    finished = cli("verify", *design, *SET_LINUX, "--only=linux")
    assert (finished.status, "ctr(aes)-cryptodse did not pass" in finished.out) == (1, True), (
        finished.out
    )


def scattered(algorithm, params, rng):
    """A short request and one that crosses pages, in each direction."""
    sizes = (0, 9008) if "cbc" in algorithm.name or "ecb" in algorithm.name else (17, 9001)
    for size in sizes:
        for direction in ("encrypt", "decrypt"):
            wanted = {
                "workload.bytes": size,
                "workload.direction": direction,
                "workload.aad_bytes": size // 2,
                "workload.output_bytes": 5000,
            }
            workload = Params({k: wanted.get(k, v) for k, v in params.items()})
            yield algorithm.request(workload, rng)
            if "workload.direction" not in params:
                break


@pytest.mark.full
@pytest.mark.parametrize(
    "design",
    [
        *(
            f"aes-256-{mode} dma {AES_MODES} {IOCTL}"
            for mode in ("cbc", "ctr", "gcm", "ccm", "xts", "cmac")
        ),
        *(f"aes-256-{mode} dma {AES_MODES} {AF_ALG}" for mode in ("ctr", "gcm", "ccm")),
        *(f"{name} mailbox {CHACHA} {IOCTL}" for name in ("chacha20", "chacha20-poly1305")),
        *(
            f"{name} software firmware=kernel"
            for name in ("aes-256-xts", "hmac-sha-256", "chacha20-poly1305")
        ),
        f"aes-256-cbc mailbox {IOCTL}",
        "sha3-256 tight",
        f"sha-256 dma system.data_cache=write-back {IOCTL}",
    ],
)
def test_buffers_cross_pages_at_any_alignment(cache, tmp_path, design):
    algorithm, coupling, *settings = design.split()
    chosen, rng = point(algorithm, coupling, *LINUX, *settings), random.Random(0)
    requests = [*scattered(chosen.algorithm, chosen.workload, rng)]
    sequences = [misaligned(chosen.algorithm.call_sequence(each), rng) for each in requests]
    firmware = Compile(chosen.design, frozenset().union(*(each.symbols for each in sequences)))
    built = map(cache.get, OperatingSystem.of(chosen.params).chip(firmware))
    for request, done in zip(
        requests, run_jobs(*built, [*map(Job, sequences)], tmp_path), strict=True
    ):
        assert isinstance(done, Completed), done
        assert done.output == chosen.algorithm.reference(request)


def misaligned(sequence, rng):
    moved = {
        each: replace(each, misalign=0 if each.c_type else rng.randrange(16))
        for each in sequence.buffers
    }
    calls = (
        replace(call, arguments=tuple(moved.get(a, a) for a in call.arguments))
        for call in sequence.calls
    )
    return replace(sequence, calls=tuple(calls), outputs=tuple(map(moved.get, sequence.outputs)))


@pytest.mark.full
def test_bad_pointers_give_efault_and_two_processes_share_the_engines(cli, cache):
    known = built_in().algorithms
    numbers = {
        name: known[name][0].algorithms.index(known[name][1]) for name in ("sha-256", "aes-256-cbc")
    }
    Path("c.yaml").write_text(
        f"""workload:
  program:
    sources: [{Path(__file__).with_name("linux") / "probe.c"}]
    includes: [{PACKAGE / "linux/process"}]
    defines: {{SHA_256: {numbers["sha-256"]}, AES_256_CBC: {numbers["aes-256-cbc"]}}}
system: {{cpu: cva6, caches: cold, os: {{kernel: linux, interface: ioctl}}}}
designs: [{{engines: {{sha2: {{coupling: mailbox}}, aes: {{coupling: dma}}}}}}]
"""
    )
    (chosen,) = load_config(Path("c.yaml"), built_in()).listed
    lines = printed_by(cache, chosen).splitlines()

    def digest_of(who):
        text, key = bytes([1 + who]) * (3 * 4096 + 48), bytes([who]) * 32
        ciphers = (AES.new(key, AES.MODE_CBC, bytes([n]).ljust(16, b"\0")) for n in range(4))
        return hashlib.sha256(b"".join(each.encrypt(text)[:-1] for each in ciphers)).digest()

    efault, enoent = 14, 2
    assert lines[0].split()[1:] == [*map(str, [*[efault] * 6, 0, efault, efault, enoent])]
    assert lines[1] == f"both 0 {hashlib.sha256(digest_of(0) + digest_of(1)).hexdigest()}"
    assert "01" in lines[2] and "10" in lines[2]


def printed_by(cache, chosen):
    """No software can check it, since it needs the device."""
    entry = Call(RUN_PROGRAM, (Symbol("main"), 0))
    firmware = Compile(chosen.design, frozenset({RUN_PROGRAM, "main"}), chosen.program)
    built = obtain(cache, OperatingSystem.of(chosen.params).chip(firmware))
    (done,) = run_jobs(*built, [Job(CallSequence((entry,)), cycle_budget=20_000_000)], Path.cwd())
    assert isinstance(done, Completed), done
    return ProgramRun([*read_events(Path.cwd(), 0)]).printed


@pytest.mark.full
def test_a_program_is_checked_against_bare_software_and_told_where_it_faults(cli):
    Path("c.yaml").write_text(
        "workload: {program: {sources: [main.c]}}\ndesigns: [{coupling: dma}]\n"
        "system: {cpu: cva6, os: {kernel: linux}}\nsynthesis: {target: none}\nbaseline: tuned\n"
    )
    head = '#include "cdse_program.h"\n#include "cdse_sha2.h"\n'
    head += "static char out[32];\nint main(void)\n{\n"
    body = 'cdse_hash(&cdse_sha_256, "abc", 3, out, 32);\ncdse_output(out, 32);\n}\n'
    Path("main.c").write_text(head + body)
    assert cli("sweep", "c.yaml", "--out=r").status == 0
    on_dma = load_results("r").points[-1]
    assert (on_dma.checked_against, on_dma.profile.primitives["sha2"].calls) == ({"software": 1}, 1)
    assert on_dma.metrics.primitive_cycles > on_dma.metrics.system_call_cycles > 0

    Path("main.c").write_text(f"{head}*(volatile int *)0x5000000 = 1;\n{body}")
    assert cli("sweep", "c.yaml", "--out=r").status == 1
    assert "segmentation fault at main.c:6" in load_results("r").points[0].error


@pytest.mark.full
def test_a_bundles_driver_builds_with_kbuild_and_its_library_links(cli, cache, tmp_path):
    design = (
        "ecdsa-p256",
        "--coupling=mailbox",
        "--set=engines.aes.coupling=dma",
        "--set=engines.keccak.coupling=mmio",
    )
    assert cli("generate", *design, "--name=acme", "--out=ip").status == 0
    Path("linux").mkdir(), Path("bin").mkdir()
    (
        Path("bin/clang").symlink_to(cache.tools.clang.path),
        Path("bin/ld.lld").symlink_to(cache.tools.lld.path),
    )
    variables = os.environ | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run([*map(str, command)], env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    run("tar", "xf", check_kernel_can_be_built(), "-C", "linux", "--strip-components=1")
    make = ("make", "-s", "-C", "linux", "ARCH=riscv", "LLVM=1", "HOSTCC=gcc")
    run(*make, f"KCONFIG_ALLCONFIG={PACKAGE / 'linux/kernel.config'}", "allnoconfig")
    run(*make, "modules_prepare")
    run(*make, f"M={tmp_path / 'ip/linux/driver'}", "modules")
    undefined = run("llvm-nm", "--undefined-only", "ip/linux/driver/acme.ko").splitlines()
    assert [line for line in undefined if " U " in line and "cdse_" in line] == []
    assert b"acme,engines" in Path("ip/linux/driver/acme.ko").read_bytes()

    node = Path("ip/linux/acme.dtsi").read_text()
    plic = "plic: plic { interrupt-controller; #interrupt-cells = <1>; };"
    Path("chip.dts").write_text(
        f"/dts-v1/; / {{ #address-cells = <1>; #size-cells = <1>; {plic} {node} }};"
    )
    run("linux/scripts/dtc/dtc", "-o", "chip.dtb", "chip.dts")

    Path("main.c").write_text(
        '#include "cdse_keccak.h"\nint main(void) { return cdse_hash(&cdse_sha3_224, 0,0,0,0); }\n'
    )
    clang = (
        "clang",
        "--target=riscv64-unknown-elf",
        "-ffreestanding",
        "-nostdlib",
        "-fuse-ld=lld",
        "-Wl,-emain",
        "-O2",
    )
    runtime = PACKAGE / "firmware/c/runtime.c"
    run(*clang, "-Iip/linux/library", "main.c", runtime, *Path("ip/linux/library").rglob("*.c"))


def test_only_software_is_extrapolated():
    large = point("sha3-512", "dma", *LINUX, "workload.bytes=5MiB")
    assert growth_under_linux(large.algorithm, large.workload, has_core=True) is None
    growth = growth_under_linux(large.algorithm, large.workload, has_core=False)
    assert (growth.period, growth.first) == (64 * 72, 1)  # whole blocks, and over a page
