"""Read a config's `workload.trace`."""

import os
from pathlib import Path

from cryptodse.config.document import ConfigEntry
from cryptodse.config.paths import path_of
from cryptodse.errors import UsageError
from cryptodse.files import UserFile, read_bytes
from cryptodse.registry import Registry
from cryptodse.trace.file import MOST_FILE_BYTES, read_trace
from cryptodse.user.trace import Trace


def read_trace_entry(given: ConfigEntry, name: str, known: Registry) -> Trace:
    typed, *others = [given.whole] if given.whole else [each.text for each in given.values]
    if others:
        raise given.error("takes one file")
    path = Path(os.path.normpath(path_of(given, typed)))
    try:
        raw = read_bytes(path, MOST_FILE_BYTES)
    except UsageError as error:
        raise given.error(str(error)) from None
    algorithms = {key: algorithm for key, (_, algorithm) in known.algorithms.items()}
    operations = read_trace(raw, path, algorithms)
    named = {each.algorithm.name for each in operations}
    used = (each for each in algorithms.values() if each.name in named)
    return Trace.of(name, used, operations, UserFile.holding(str(path), raw))
