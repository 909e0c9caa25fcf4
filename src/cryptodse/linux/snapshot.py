"""Run the bench from one snapshot of its RAM to the next."""

import json
import struct
from collections.abc import Mapping
from pathlib import Path

from cryptodse.interfaces.linux_devices import JOB_BASE
from cryptodse.sim.cocotb_run import SYSTEM_BENCH, run_cocotb
from cryptodse.sim.console import console_of, linux_stopped
from cryptodse.sim.ram_files import swap_words
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.process import LOG_NAME

SNAPSHOT = "snapshot.bin"
_PAGE = 4096
_TABLES = ("firmware", "kernel", "driver", "guest")
_SECONDS = 3600


def snapshot_of(parts: Mapping[int, bytes]) -> bytes:
    """In the format of `rtl/cdse_ram.sv`. Each part begins a page."""
    return b"".join(
        struct.pack("<I", address + offset) + contents[offset : offset + _PAGE].ljust(_PAGE, b"\0")
        for address, contents in parts.items()
        for offset in range(0, len(contents), _PAGE)
    )


def resume(
    model: Artifact, snapshot: bytes, job: bytes, folder: Path, *, cycles: int, guest: bytes = b""
) -> tuple[str, bytes | None]:
    """Returns what the console shows, and the next snapshot if one was taken.

    The memory has no latency, and no cycle is counted. `guest` is a mailbox's firmware.
    """
    work = folder / "resumed"
    (work / "job0").mkdir(parents=True)
    for name, contents in {SNAPSHOT: snapshot, "guest.bin": guest, "job0/calls.bin": job}.items():
        (work / name).write_bytes(swap_words(contents))
    for name in _TABLES:
        (work / f"{name}.activities").touch()
    settings = {"cycle_budget": cycles, "calls_base": JOB_BASE, "time_passes": 1}
    (work / "jobs.json").write_text(json.dumps([settings]))
    run_cocotb(model, SYSTEM_BENCH, work, seconds=_SECONDS)
    taken = work / "job0" / SNAPSHOT
    return console_of(work / "job0"), taken.read_bytes() if taken.exists() else None


def next_snapshot(
    model: Artifact, snapshot: bytes, job: bytes, folder: Path, *, cycles: int
) -> str:
    """Leaves it in `folder`, and returns what the console shows."""
    console, taken = resume(model, snapshot, job, folder, cycles=cycles)
    (folder / LOG_NAME).write_text(f"\n{console}")
    if taken is None:
        raise linux_stopped(console)
    (folder / SNAPSHOT).write_bytes(taken)
    return console
