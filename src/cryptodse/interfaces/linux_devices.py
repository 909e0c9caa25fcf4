"""The memory and the devices of a chip that runs Linux. C and the RTL get them from here."""

from enum import IntEnum

KERNEL_BASE = 0x20_0000  # the firmware and the device tree lie below it
JOB_BASE = 0x280_0000  # from here on the RAM is the bench's, which leaves a job there
UNCACHED = 0x8000_0000  # what the CPU adds to an address in order to pass its caches
PLIC_BASE, PLIC_BYTES = 0x0C00_0000, 0x40_0000
ENGINES_SOURCE = 1  # the PLIC's only one
SBI_DROP_DATA_CACHE = 0x0A43_4453  # an extension in the range that is a firmware's own
FIRST_SIGNAL_CAUSE = 0x100  # a process reports a signal as a trap, with its number added to this


class Device(IntEnum):
    """The registers of `rtl/cdse_linux_devices.sv`, the lowest first."""

    TIME = 0x0800_0000
    ALARM = TIME + 8
    CONSOLE = TIME + 16
    JOB_BYTES = TIME + 24
    START = TIME + 32  # the process is ready, so the memory now takes the job's timing
    HALT = TIME + 40
    SNAPSHOT = TIME + 48
    PRIORITY = PLIC_BASE + 4 * ENGINES_SOURCE
    ENABLED = PLIC_BASE + 0x2000
    THRESHOLD = PLIC_BASE + 0x20_0000
    CLAIM = THRESHOLD + 4
