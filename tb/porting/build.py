"""Build a design's firmware with the commands of its bundle, and link it with our harness."""

import os
import subprocess
from pathlib import Path

from cryptodse.cpus.choice import host_of
from cryptodse.firmware.build_commands import build_commands
from cryptodse.firmware.clang import driver_flags, target_flags
from cryptodse.firmware.compile import layout_flags
from cryptodse.firmware.image import read_image
from cryptodse.firmware.sources import api_sources, guest_sources, host_sources, isa_of
from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.memory_map import FOR_CALLS, FOR_GUEST
from cryptodse.stages.stage import Artifact, write_files

CACHE_HOOKS = '-DCDSE_PORT_HEADER="cache_hooks.h"'


def shell(tools, script, folder, **variables):
    """Run it with our clang on the path. Anything that it prints, such as a warning, fails."""
    programs = folder / "bin"
    if not programs.exists():
        programs.mkdir()
        (programs / "clang").symlink_to(tools.clang.path)
        (programs / "ld.lld").symlink_to(tools.lld.path)
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "CPATH": str(Path(__file__).parent), **variables}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=folder, env=env, capture_output=True, text=True
    )
    printed = done.stdout + done.stderr
    assert done.returncode == 0 and not printed, printed


def build(tools, design, compiler, exercises, folder, cflags="", guest_cflags=None):
    write_files(folder / "sw", api_sources(design))
    write_files(folder / "guest", guest_sources(design))
    commands = build_commands(design)
    shell(tools, commands.driver[compiler], folder, CFLAGS=cflags)
    if design.guest:
        guest_cflags = cflags if guest_cflags is None else guest_cflags
        shell(tools, commands.guest[compiler], folder, GUEST_CFLAGS=guest_cflags)
    symbols = frozenset().union(*(each.sequence.symbols for each in exercises))
    return link(tools, design, compiler, symbols, folder)


def link(tools, design, compiler, symbols, folder, harness_flags="-mstrict-align", objects=()):
    """Link the API's objects under `sw`, any more `objects`, and no library of the compiler's."""
    api = api_sources(design)
    harness = {name: text for name, text in host_sources(design).items() if name not in api}
    write_files(folder, harness)
    if compiler == "clang":
        command = ["clang", *target_flags(host_of(design)), "-fuse-ld=lld", "-Wl,-z,norelro"]
    else:
        command = ["riscv64-unknown-elf-gcc", "-mabi=ilp32", "-Wl,--no-warn-rwx-segments"]
    command += [flag for flag in driver_flags(host_of(design)) if not flag.startswith("-D")]
    command += [harness_flags, f"-march={isa_of(design)}", "-Isw", "-nostdlib", "-Tlink.ld"]
    command += ["-Wl,--gc-sections", *layout_flags(FOR_CALLS)]
    command += [f"-Wl,--undefined={name}" for name in sorted(symbols)]
    command += [name for name in harness if name.endswith((".c", ".S"))]
    command += [f"sw/{name}.o" for name in api if name.endswith((".c", ".S"))]
    shell(tools, " ".join([*command, *objects, "-o firmware.elf"]), folder)

    image = folder / "image"
    image.mkdir()
    facts = _read(folder / "firmware.elf", FOR_CALLS, symbols, image)
    facts["core_latency"] = max(map(latency_of, design.engines), default=0)
    if design.guest:
        _read(folder / "guest.elf", FOR_GUEST, (), image)
    return Artifact(image, facts, "")


def _read(elf, regions, symbols, image):
    elf.with_suffix(".map").touch()  # it would only tell the activities of a user's code
    facts = read_image(elf, regions, symbols, [], {})
    for made in (elf.with_suffix(".bin"), elf.with_suffix(".activities")):
        made.rename(image / made.name)
    return facts
