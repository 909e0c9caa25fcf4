"""Small workloads for a check to try."""

import contextlib
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.design import Engine
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import BYTES


def possible_workloads(
    engine: Engine, algorithm: Algorithm, usual: Mapping[str, Any], sizes: Iterable[int]
) -> dict[str, Params]:
    """By name: each size, with each choice (such as the direction) that the engine can do."""
    axes = {each.key: each.choices for each in algorithm.parameters if each.choices}
    workloads = {}
    for size, *choices in itertools.product(sizes, *axes.values()):
        workload = Params({**usual, BYTES.key: size, **dict(zip(axes, choices, strict=True))})
        with contextlib.suppress(InputError):
            algorithm.check(Params({**engine.params, **workload}))
            workloads[", ".join([f"{size} bytes", *map(str, choices)])] = workload
    return workloads
