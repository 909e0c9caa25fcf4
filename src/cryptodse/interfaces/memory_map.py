"""Addresses and interrupt lines. `rtl/cdse_ram.sv` and the linker script are given these."""

from dataclasses import dataclass

RAM_BASE = 0x1000  # nothing answers below, so a null pointer faults
RAM_END = 0x400_0000  # room for a 16 MiB input and a 16 MiB output
BOOT_ADDRESS = RAM_BASE

STACK_BYTES = 0x1_0000
MOST_STACK_BYTES = 8 << 20

# The memory that only a `mailbox` engine and its CPU can reach.
GUEST_BASE = 0x1000_0000
GUEST_BYTES = 0x1_0000
GUEST_STACK_BYTES = 0x1000


@dataclass(frozen=True)
class Regions:
    """Where a firmware lies. The host's calls and their buffers start at the top of the stack."""

    image: range
    heap: range
    stack_top: int


FOR_CALLS = Regions(range(RAM_BASE, 0xC_0000), range(0xC_0000, 0xF_0000), 0x10_0000)
# A program has no buffers. Its 20 MiB leave room for code beside 16 MiB of data.
FOR_PROGRAMS = Regions(range(RAM_BASE, 0x140_1000), range(0x140_1000, 0x240_1000), 0x300_0000)
_GUEST_END = GUEST_BASE + GUEST_BYTES
FOR_GUEST = Regions(range(GUEST_BASE, _GUEST_END - GUEST_STACK_BYTES), range(0), _GUEST_END)

REGISTERS_BASE = 0x4000_0000
REGISTERS_BYTES = 0x100
FOREIGN_BYTES = 0x1_0000

FIRST_ENGINE_IRQ = 16


def registers_of(slot: int) -> int:
    return REGISTERS_BASE + slot * REGISTERS_BYTES


def window_of(slot: int, *, foreign: bool) -> range:
    """A user's core with registers of its own gets a larger window, above ours."""
    base = REGISTERS_BASE + (slot + 1) * FOREIGN_BYTES if foreign else registers_of(slot)
    return range(base, base + (FOREIGN_BYTES if foreign else REGISTERS_BYTES))
