"""What each instruction of the kernel and of our driver is for, told by the file that it came from.

A helper that anything may call, such as memcpy or kmalloc, counts as what called it.
"""

import re
from pathlib import Path
from typing import Any

from cryptodse.firmware.activity import Activity, ActivityTable, InKernel, Origin, our_units

_KERNEL_BASE = 0xFFFF_FFFF_8000_0000
_SYSTEM_CALL = Origin(Activity.OVERHEAD, InKernel.SYSTEM_CALL)
_DRIVER = Origin(Activity.DRIVER, InKernel.DRIVER)
_UPKEEP = Origin(Activity.UPKEEP, InKernel.DRIVER)
# The first pattern that matches an object's name decides.
_BY_OBJECT = {
    r"arch/riscv/lib/mem|arch/riscv/kernel/sbi|mm/(slub|slab_common|util|vmalloc)|kernel/locking/"
    r"|lib/(string|scatterlist|crypto/(utils|memneq))": Origin(Activity.AS_CALLER),
    r"arch/riscv/(lib/uaccess|mm/fault)|lib/(iov_iter|usercopy)|mm/": Origin(
        Activity.OVERHEAD, InKernel.COPIES
    ),
    r"kernel/dma/|arch/riscv/mm/physaddr": _UPKEEP,
    r"lib/crypto/|crypto/(sha[0-9]|aes|ecb|cbc|ctr|xts|gcm|ccm|[ch]mac|ghash|gf128)": _DRIVER,
    r"crypto/(chacha|poly1305)": _DRIVER,
}
# In the linker's map: an address, a size, and one object's section of code.
_PART = re.compile(
    r"^ *([0-9a-f]+) +[0-9a-f]+ +([0-9a-f]+) +\d+ +\S+?\((\S+)\):\(\S*\.text", re.MULTILINE
)


def kernel_activities(link_map: Path) -> bytes:
    table = bytearray()
    for address, size, name in _PART.findall(link_map.read_text()):
        first, count = (int(address, 16) - _KERNEL_BASE) // 2, int(size, 16) // 2
        origin = next((v for k, v in _BY_OBJECT.items() if re.match(k, name)), _SYSTEM_CALL)
        table += bytes(max(0, first + count - len(table)))
        table[first : first + count] = [origin.encode()] * count
    return bytes(table)


def driver_activities(elf: Any, code: range) -> bytes:
    """Its functions' names say what they do, as on bare metal."""
    table = ActivityTable(code)
    table.mark_named_functions(our_units(elf))
    return bytes(table.bytes).translate(
        bytes(_in_driver(Origin.decode(byte).activity).encode() for byte in range(256))
    )


def _in_driver(activity: Activity) -> Origin:
    if activity in (Activity.MOVING, Activity.AWAITING):
        return Origin(activity, InKernel.ENGINE)
    return _UPKEEP if activity == Activity.UPKEEP else _DRIVER
