"""Put `cryptodse.h` together from the status codes and each kind's calls."""

from collections.abc import Iterable

from cryptodse.interfaces.c_source import defines
from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.core import MAX_COMMAND_BYTES
from cryptodse.interfaces.kind import Kind

API_HEADER = "cryptodse.h"
_PREAMBLE = """\
/* The cryptodse C API: the same calls on every coupling. `docs/c-api.md` describes them.
 * Buffers may have any alignment. No call may be made from an interrupt handler. */
#pragma once
#include <stddef.h>
#include <stdint.h>
"""


def api_header(kinds: Iterable[Kind]) -> str:
    statuses = "".join(
        f"    CDSE_{each.name} = {each.value}, /* {each.meaning} */\n" for each in Status
    )
    limit = "/* The most that one call takes or gives. */\n" + defines(
        {"cdse_max_bytes": MAX_COMMAND_BYTES}
    )
    calls = filter(None, (kind.declarations() for kind in kinds))
    return "\n".join([_PREAMBLE, f"enum {{\n{statuses}}};\n", limit, *calls])
