"""The most that a core can do: its cycles for each byte, on streams that never stall."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from cryptodse.couplings.mmio import Mmio
from cryptodse.errors import StageError
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import BUS, Design, Engine
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.queue import INSTANCES, QUEUE
from cryptodse.interfaces.workload import AAD_BYTES, BYTES, MESSAGES, OUTPUT_BYTES
from cryptodse.sim.unit import BuildUnit
from cryptodse.soc.verilog import GenerateCore
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.direct import FixedSequence, run_on_core
from cryptodse.verify.mismatch import wrong_output

_SIZES = (BYTES, OUTPUT_BYTES)
_PERIODS = 4


@dataclass(frozen=True)
class CoreLimit(Stage):
    """Times a core alone. Its facts are, for each size key, the slope between two sizes."""

    kind = "limit"

    design: Design
    algorithm: Algorithm
    workload: Params

    def needs(self) -> Sequence[Stage]:
        return (BuildUnit(GenerateCore(self.design)),)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        (engine,), (unit,) = self.design.engines, inputs
        model = engine.primitive.model(engine.params)
        sizes = {size: self.workload[size] for size in _SIZES if size in self.workload}
        longer = (self.workload.updated({size: 2 * value}) for size, value in sizes.items())
        # The first only brings the core out of its reset.
        workloads = [self.workload, self.workload, *longer]
        requests = [self.algorithm.request(each, random.Random(0)) for each in workloads]
        sequences = [FixedSequence(model.commands(self.algorithm, each) or ()) for each in requests]
        answers = run_on_core(unit, sequences, folder, unit.facts["latency"])
        for request, answer in zip(requests, answers, strict=True):
            output = model.answer(self.algorithm, request, answer.output)
            if problem := wrong_output(self.algorithm, request, output):
                raise StageError(f"on the core alone, {problem}")
        _, short, *long = (answer.cycles for answer in answers)
        grown = zip(sizes.items(), long, strict=True)
        return {size.key: (cycles - short) / value for (size, value), cycles in grown}

    def __str__(self) -> str:
        return f"find the limit of {self.design}"


def limit_of(design: Design, algorithm: Algorithm, workload: Params) -> CoreLimit | None:
    """`None` if the size is fixed, or the core cannot do the algorithm without firmware."""
    if not (design.has_core and algorithm.period_bytes):
        return None
    plain = {MESSAGES: 1, AAD_BYTES: 0} | dict.fromkeys(_SIZES, _PERIODS * algorithm.period_bytes)
    changes = {parameter: value for parameter, value in plain.items() if parameter in workload}
    return _if_able(CoreLimit(design, algorithm, workload.updated(changes)))


@cache
def _if_able(limit: CoreLimit) -> CoreLimit | None:
    (engine,) = limit.design.engines
    request = limit.algorithm.request(limit.workload, random.Random(0))
    able = engine.primitive.model(engine.params).commands(limit.algorithm, request)
    return limit if able else None


def core_alone(engine: Engine) -> Design:
    """A core is the same behind every coupling, so one stage serves them all."""
    (bare,) = Design((engine,)).hardware.engines
    around_it = (BUS.key, QUEUE.key, INSTANCES.key)
    bare = replace(
        bare, params=Params({k: v for k, v in bare.params.items() if k not in around_it})
    )
    return Design((replace(bare, coupling=Mmio()) if bare.coupling.has_core else bare,))
