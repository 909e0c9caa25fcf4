"""The predictor, the scoreboard, and the functional coverage that it feeds."""

from collections.abc import Callable
from typing import Any

from cocotb_coverage.coverage import CoverCross, CoverPoint, coverage_db
from pyuvm import uvm_analysis_port, uvm_scoreboard, uvm_subscriber

from cryptodse.interfaces.core import Command
from cryptodse.interfaces.core_model import Shape
from cryptodse.verify.comparator import InOrderComparator, Prediction
from cryptodse.verify.unit_plan import UnitPlan
from cryptodse.verify.uvm.context import STALL_PATTERNS, Context


class Predictor(uvm_subscriber):
    """Asks the core's model for the output of each command that the host issues."""

    def __init__(self, name: str, parent: Any, plan: UnitPlan) -> None:
        super().__init__(name, parent)
        self._plan = plan
        self.predictions = uvm_analysis_port("predictions", self)
        self.reset()

    def reset(self) -> None:
        self.model = self._plan.model()

    def write(self, tt: Command) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.predictions.write(Prediction(tt, *self.model.predict(tt)))


class Coverage:
    """Operation x length class x stall pattern, counting only commands that came out right."""

    def __init__(self, name: str, shapes: list[Shape]) -> None:
        self._cross = f"{name}.cross"
        self._shapes = {" / ".join(shape): shape for shape in shapes}
        axes = {"shape": [*self._shapes], "stalls": [*STALL_PATTERNS]}

        @CoverPoint(f"{name}.shape", vname="shape", bins=axes["shape"])
        @CoverPoint(f"{name}.stalls", vname="stalls", bins=axes["stalls"])
        @CoverCross(self._cross, items=[f"{name}.{axis}" for axis in axes])
        def sample(shape: str, stalls: str) -> None: ...

        self._sample: Callable[[str, str], None] = sample

    def sample(self, shape: Shape, stalls: str) -> None:
        self._sample(" / ".join(shape), stalls)

    def bins(self) -> dict[tuple[str, str, str], int]:
        hits = coverage_db[self._cross].detailed_coverage
        return {(*self._shapes[shape], stalls): count for (shape, stalls), count in hits.items()}


class Scoreboard(uvm_scoreboard):
    """Fails on a mismatch, on anything left pending, and on having compared nothing."""

    def __init__(
        self, name: str, parent: Any, context: Context, predictor: Predictor, coverage: Coverage
    ) -> None:
        super().__init__(name, parent)
        self._context = context
        self._predictor = predictor
        self.coverage = coverage
        self.comparator = InOrderComparator()
        export = uvm_subscriber.uvm_AnalysisImp
        self.predicted = export("predicted", self, self.comparator.pending.append)
        self.observed = export("observed", self, self._observe)

    def _observe(self, output: bytes) -> None:
        prediction = self.comparator.pending[0] if self.comparator.pending else None
        if problem := self.comparator.settle(output):
            self._context.fail(problem)
        elif prediction:
            if prediction.output is None:
                self._predictor.model.learn(output)
            self.coverage.sample(prediction.shape, self._context.pattern)

    def check_phase(self) -> None:
        if problem := self.comparator.close():
            self._context.fail(problem)
