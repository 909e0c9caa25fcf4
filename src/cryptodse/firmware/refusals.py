"""Explain a simulation that stopped because a core or its driver cannot serve a call.

Such firmware stops in a function whose name gives the reason: see `c/refusal.h`.
"""

import re

from cryptodse.errors import StageError
from cryptodse.stages.stage import Facts

SECOND_MESSAGE = "refuse_second_message"
_MISSING = "missing_"
_UNLISTED = "unlisted_"  # in glue, for a library that picks its algorithms at run time

_ONE_SHOT = "a `stream` core with `commands: one-shot` hashes only whole messages, with cdse_hash"
_REASONS = {
    "refuse_hash_update": f"cdse_hash_update was called, but {_ONE_SHOT}",
    "refuse_hash_output": f"cdse_hash_final or cdse_hash_squeeze was called, but {_ONE_SHOT}",
    "refuse_aead_in_parts": (
        "cdse_cipher_init was called for an AEAD, but a `stream` core takes only whole messages"
    ),
    SECOND_MESSAGE: (
        "the core holds one hash context's message and cannot save it, so it takes no other "
        "message, and that context no clone, until the context is finalised or released"
    ),
}
_HASH_IN_PARTS = "hashing in parts needs cdse_driver_init, cdse_driver_update and cdse_driver_final"
_AEAD_IN_PARTS = "an AEAD in parts needs cdse_driver_aead_init, _aad, _update and _tag"
_NEEDED_FOR = {
    "cdse_driver_init": _HASH_IN_PARTS,
    "cdse_driver_update": _HASH_IN_PARTS,
    "cdse_driver_final": _HASH_IN_PARTS,
    "cdse_driver_decrypt": "decryption needs it",
    "cdse_driver_open": "cdse_open needs it",
    "cdse_driver_seal_detached": "cdse_seal_detached needs it",
    "cdse_driver_open_detached": "cdse_open_detached needs it",
    "cdse_driver_aead_init": _AEAD_IN_PARTS,
    "cdse_driver_aead_aad": _AEAD_IN_PARTS,
    "cdse_driver_aead_update": _AEAD_IN_PARTS,
    "cdse_driver_aead_tag": _AEAD_IN_PARTS,
}


class RefusalError(StageError):
    """A call that the firmware cannot serve on this design.

    `cause` is the driver's missing function, or else the name of the function that refused.
    """

    cause: str = ""


def refusal_at(firmware: Facts, address: int) -> RefusalError | None:
    for start, size, name in firmware["functions"]:
        if not start <= address < start + size:
            continue
        if re.fullmatch(rf"{_UNLISTED}(sha|aes)_\d\w+", name):
            algorithm = name.removeprefix(_UNLISTED).replace("_", "-")
            advice = "add it to workload.program.algorithms"
            return refusal(name, f"the program uses {algorithm} through its glue: {advice}")
        cause = name.removeprefix(_MISSING)
        if cause in _REASONS:
            return refusal(cause, _REASONS[cause])
        if cause in _NEEDED_FOR:
            return refusal(cause, f"the driver does not define {cause}: {_NEEDED_FOR[cause]}")
    return None


def refusal(cause: str, message: str) -> RefusalError:
    error = RefusalError(message)
    error.cause = cause
    return error
