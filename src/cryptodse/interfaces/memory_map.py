"""Addresses and interrupt lines. `rtl/cdse_ram.sv` and the linker script are given these."""

RAM_BASE = 0x1000  # nothing answers below, so a null pointer faults
RAM_END = 0x400_0000  # room for a 16 MiB input and a 16 MiB output
BOOT_ADDRESS = RAM_BASE

# Firmware lives below its stack; the host's calls and buffers live above.
STACK_BYTES = 0x1_0000
STACK_TOP = 0x10_0000
CALLS_BASE = STACK_TOP

# The memory that only a `mailbox` engine and its CPU can reach.
GUEST_BASE = 0x1000_0000
GUEST_BYTES = 0x1_0000
GUEST_STACK_BYTES = 0x1000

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
