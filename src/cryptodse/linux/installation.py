"""Load a design's driver and firmware into a booted Linux, where any job can then resume."""

import re
import shutil
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cryptodse.cpus.choice import host_of
from cryptodse.errors import StageError
from cryptodse.firmware.compile import SIZES, Compile
from cryptodse.interfaces.design import Design, Host
from cryptodse.interfaces.linux_devices import JOB_BASE
from cryptodse.interfaces.system import LINUX
from cryptodse.linux.booting import KERNEL_ACTIVITIES, Boot
from cryptodse.linux.driver_sources import device_tree_node
from cryptodse.linux.kernel import BuildKernel
from cryptodse.linux.module import ACTIVITIES, MODULE_FILE, PROBE, BuildDriver
from cryptodse.linux.names import KernelName
from cryptodse.linux.snapshot import SNAPSHOT, next_snapshot
from cryptodse.linux.source import kernel_source
from cryptodse.linux.user_process import as_process, kernels_software
from cryptodse.sim.system import BuildSystem
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain

_MOST_SLOTS = 16
_MOST_CYCLES = 200_000_000


def boot_for(design: Design) -> Boot:
    """On its CPU alone, as that is by default."""
    cpu = type(host_of(design).cpu)()
    model = BuildSystem(Design((), cpu.isas[0], Host(cpu)), for_linux=True)
    return Boot(BuildKernel(kernel_source()), device_tree_node(_MOST_SLOTS), model)


def installation_job(
    driver: bytes,
    firmware: bytes = b"",
    stack_top: int = 0,
    names: Sequence[KernelName] = (),
    *,
    tests_driver: bool = False,
) -> bytes:
    """As `boot/init.c` reads it."""
    listed = "".join(f"{word}\0" for name in names for word in name).encode()
    driver, firmware = (part + bytes(-len(part) % 8) for part in (driver, firmware))
    head = struct.pack("<5Q", tests_driver, len(driver), len(firmware), stack_top, len(listed))
    return head + driver + firmware + listed


@dataclass(frozen=True)
class Install(Stage):
    """Its result takes the place of the `firmware`'s, which is as it would be on bare metal.

    No engine is touched before a job, so the model of the CPU alone serves here too.
    """

    kind = "installation"
    outputs = ("*.bin", "*.activities")
    typical_seconds = 5

    firmware: Compile
    interface: str

    def needs(self) -> Sequence[Stage]:
        design = self.firmware.design
        boot = boot_for(design)
        process = replace(self.firmware, design=as_process(design, self.interface))
        drivers = [BuildDriver(boot.kernel, design)] if design.has_core else []
        return boot, boot.model, process, *drivers

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        booted, model, process, *drivers = inputs
        (folder / ACTIVITIES).touch()
        shutil.copy(booted.folder / KERNEL_ACTIVITIES, folder)
        for path in (path for each in (process, *drivers) for path in each.files):
            shutil.copy(path, folder)
        job = installation_job(
            (folder / MODULE_FILE).read_bytes() if drivers else b"",
            (folder / "firmware.bin").read_bytes(),
            process.facts["stack_top"],
            kernels_software(self.firmware.design, process.facts["symbols"]),
        )
        snapshot = (booted.folder / SNAPSHOT).read_bytes()
        console = next_snapshot(model, snapshot, job, folder, cycles=_MOST_CYCLES)
        facts = process.facts | {"calls_base": JOB_BASE, LINUX: booted.facts["version"]}
        for driver in drivers:
            facts |= {size: facts[size] + driver.facts[size] for size in SIZES}
            facts["core_latency"] = driver.facts["core_latency"]
            facts["settings"] = {
                "driver_base": _probe_address(console) - driver.facts["probe_offset"]
            }
        return facts

    def __str__(self) -> str:
        return f"install {self.firmware.design} in Linux"


def _probe_address(console: str) -> int:
    """Its low half, which is all that the bench sees of an address."""
    found = re.search(rf"{PROBE} is at [0-9a-f]{{8}}([0-9a-f]{{8}})", console)
    if not found or re.search("failed|cannot", console):
        raise StageError(f"Linux did not take the driver: {' '.join(console.split())[-300:]}")
    return int(found[1], 16)
