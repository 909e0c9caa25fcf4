"""Ask the compiler for the sizes of the API's types. It answers with absolute symbols."""

from collections.abc import Iterable, Mapping

from cryptodse.interfaces.calls import Buffer
from cryptodse.interfaces.kind import Kind

SIZES_SOURCE = "type_sizes.c"
_PREFIX = "cdse_sizeof_"


def sizes_source(kinds: Iterable[Kind]) -> str:
    """Nothing calls its function, so the linker keeps only the symbols."""
    lines = "".join(
        f'    __asm__(".globl {_PREFIX}{name}\\n.set {_PREFIX}{name}, %0" ::"i"(sizeof({name})));\n'
        for kind in kinds
        for name in kind.c_types
    )
    return f'#include "cryptodse.h"\n\nvoid type_sizes(void)\n{{\n{lines}}}\n'


def size_of(buffer: Buffer, symbols: Mapping[str, int]) -> int:
    """In the firmware that has these symbols."""
    if not buffer.c_type:
        return buffer.size
    return symbols[_PREFIX + buffer.c_type] * max(1, len(buffer.records))
