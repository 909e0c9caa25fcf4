"""The orders that a pyuvm bench gets, and the report that it gives back."""

import pickle
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import Design, Engine
from cryptodse.sim.cocotb_run import ALL_ZEROS, run_cocotb
from cryptodse.stages.stage import Artifact
from cryptodse.toolchain.process import TOOL_SECONDS
from cryptodse.verify.instruction_model import InstructionModel

PLAN, REPORTS = "plan.pickle", "reports.pickle"
UNIT_TESTS = ("directed", "back-to-back", "long", "reset", "faults", "hypothesis")


@dataclass(frozen=True)
class UnitPlan:
    """What a pyuvm bench is to test, and how.

    `bare` tests the engine's core without its coupling. `host` replaces the coupling's usual one.
    With `mutants`, each of those values of the `fault` port gets one report, for all the tests.
    `commit_delay` is the cycles that the design may take to see a commit over CV-X-IF.
    """

    engine: Engine
    bare: bool
    latency: int
    seed: int = 1
    tests: tuple[str, ...] = UNIT_TESTS
    mutants: tuple[int, ...] = ()
    power_up: int = ALL_ZEROS
    host: type | None = None
    commit_delay: int = 0

    def model(self) -> CoreModel:
        primitive, params = self.engine.primitive, self.engine.params
        if self.engine.coupling.has_core:
            return primitive.model(params)
        bits = Design((self.engine,)).operand_bits
        return InstructionModel(primitive.instruction_models(params), bits)

    def length_registers(self) -> tuple[str, ...]:
        """The signals inside the design that the bench watches, if the design has them."""
        return ("beats.words", *self.model().length_registers)


@dataclass
class UnitReport:
    """The outcome of one test, or of all the tests on one mutant."""

    name: str
    problem: str | None = None
    comparisons: int = 0
    cycles: int = 0
    seconds: float = 0
    bins: dict[tuple[str, str, str], int] = field(default_factory=dict)


def run_unit(
    model: Artifact, plan: UnitPlan, folder: Path, waves: Path | None = None
) -> list[UnitReport]:
    (folder / REPORTS).unlink(missing_ok=True)
    (folder / PLAN).write_bytes(pickle.dumps(plan))
    try:
        module = "cryptodse.verify.benches.unit"
        run_cocotb(
            model, module, folder, seconds=4 * TOOL_SECONDS, waves=waves, power_up=plan.power_up
        )
    except StageError:
        # A test's own failure is in its report; anything else is the bench's.
        reports = _reports(folder)
        if len(reports) < len(plan.mutants or plan.tests) or not any(r.problem for r in reports):
            raise
    return _reports(folder)


def _reports(folder: Path) -> list[UnitReport]:
    path = folder / REPORTS
    return pickle.loads(path.read_bytes()) if path.exists() else []
