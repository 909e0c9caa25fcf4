"""Boot the kernel up to its first process, once for all designs."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.firmware.call_table import TABLE_HEADER, table_header
from cryptodse.interfaces import linux_devices as devices
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.memory_map import RAM_BASE, RAM_END
from cryptodse.linux.activities import kernel_activities
from cryptodse.linux.kernel import DTC, IMAGE, LINK_MAP, BuildKernel
from cryptodse.linux.snapshot import SNAPSHOT, next_snapshot, snapshot_of
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage, write_files
from cryptodse.toolchain.process import run_tool
from cryptodse.toolchain.tools import Toolchain

KERNEL_ACTIVITIES = "kernel.activities"
_FOLDER = Path(__file__).parent
_DEVICE_TREE_BASE, _INITRD_BASE = 0x10_0000, 0x100_0000
_INIT_BASE = 0x7000_0000  # above all that the workload's firmware takes
_MOST_CYCLES = 100_000_000
_FLAGS = (
    *("--no-default-config", "--target=riscv64-unknown-elf", "-march=rv64imac_zicsr_zifencei"),
    *("-O2", "-mstrict-align", "-mcmodel=medany", "-mno-relax", "-ffreestanding", "-nostdlib"),
    *("-Wall", "-fuse-ld=lld", "-s", "-I."),
)


@dataclass(frozen=True)
class Boot(Stage):
    """Leaves a snapshot that any model of the same CPU can resume.

    `engines` is the node of the device tree, which is wide enough for every design.
    """

    kind = "boot"
    outputs = (SNAPSHOT, KERNEL_ACTIVITIES)
    typical_seconds = 60
    runs_only_its_imports = True

    kernel: BuildKernel
    engines: str
    model: Stage = field(metadata=UNKEYED)

    def needs(self) -> Sequence[Stage]:
        return self.kernel, self.model

    def derived(self) -> dict[str, str]:
        paths = [*(_FOLDER / "boot").iterdir(), _FOLDER / "process/system_calls.h"]
        return {path.name: path.read_text(encoding="utf-8") for path in paths}

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        kernel, model = inputs
        sources = self.derived() | {"platform.h": _platform(), TABLE_HEADER: table_header()}
        write_files(folder, sources)
        clang = [tools.clang.path, *_FLAGS, f"--ld-path={tools.lld.path}"]
        as_firmware = ["-Tsbi.ld", f"-Wl,--defsym=RAM_BASE={RAM_BASE},--oformat=binary"]
        run_tool("clang", [*clang, *as_firmware, "sbi_start.S", "sbi.c", "-o", "sbi"], folder)
        run_tool(
            "clang", [*clang, f"-Wl,--image-base={_INIT_BASE}", "init.c", "-o", "init"], folder
        )

        initrd = _archive_of("init", (folder / "init").read_bytes())
        (folder / "filled.dts").write_text(self._device_tree(sources["chip.dts"], len(initrd)))
        run_tool("dtc", [kernel.folder / DTC, "-o", "chip.dtb", "filled.dts"], folder)
        parts = {
            RAM_BASE: (folder / "sbi").read_bytes(),
            _DEVICE_TREE_BASE: (folder / "chip.dtb").read_bytes(),
            devices.KERNEL_BASE: (kernel.folder / IMAGE).read_bytes(),
            _INITRD_BASE: initrd,
        }
        next_snapshot(model, snapshot_of(parts), b"", folder, cycles=_MOST_CYCLES)
        (folder / KERNEL_ACTIVITIES).write_bytes(kernel_activities(kernel.folder / LINK_MAP))
        return {"version": kernel.facts["version"]}

    def _device_tree(self, template: str, initrd_bytes: int) -> str:
        memory = range(devices.KERNEL_BASE, devices.JOB_BASE)
        return template.format(
            initrd=range(_INITRD_BASE, _INITRD_BASE + initrd_bytes),
            memory=memory,
            memory_bytes=len(memory),
            plic_base=devices.UNCACHED + devices.PLIC_BASE,
            plic_bytes=devices.PLIC_BYTES,
            engines=textwrap.indent(self.engines, "    "),
        )

    def __str__(self) -> str:
        return "boot Linux"


def _platform() -> str:
    names = ("KERNEL_BASE", "JOB_BASE", "UNCACHED", "SBI_DROP_DATA_CACHE", "FIRST_SIGNAL_CAUSE")
    places = {"ram_base": RAM_BASE, "ram_end": RAM_END, "device_tree_base": _DEVICE_TREE_BASE}
    return header(
        defines({name: getattr(devices, name) for name in names} | places),
        defines({each.name: each.value for each in devices.Device}, "DEVICE_"),
    )


def _archive_of(name: str, program: bytes) -> bytes:
    """An initramfs with one program, in cpio's `newc` format."""

    def entry(name: str, mode: int, contents: bytes) -> bytes:
        numbers = (0, mode, 0, 0, 1, 0, len(contents), 0, 0, 0, 0, len(name) + 1, 0)
        head = f"070701{''.join(f'{each:08x}' for each in numbers)}{name}\0".encode()
        return b"".join(part + bytes(-len(part) % 4) for part in (head, contents))

    return entry(name, 0o100755, program) + entry("TRAILER!!!", 0, b"")
