"""The pyuvm tests of a core, or of a coupling with its core, as a `UnitPlan` asks."""

import pickle
import time
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from pyuvm import ConfigDB, uvm_root, uvm_test

from cryptodse.verify.unit_plan import PLAN, REPORTS, UnitPlan, UnitReport
from cryptodse.verify.uvm.bench_clock import PERIOD_NS
from cryptodse.verify.uvm.env import Environment
from cryptodse.verify.uvm.sequences import SEQUENCES

plan: UnitPlan = pickle.loads(Path(PLAN).read_bytes())
reports: list[UnitReport] = []


class UnitTest(uvm_test):
    """Plays some sequences in one environment, and fills in their report."""

    def build_phase(self) -> None:
        self.report: Any = ConfigDB().get(self, "", "report")
        self.sequences: Any = ConfigDB().get(self, "", "sequences")
        self.env = Environment("env", self, cocotb.top, plan, label=self.report.name)

    async def run_phase(self) -> None:
        self.raise_objection()
        began, first_cycle = time.monotonic(), self.env.context.cycle
        for name in self.sequences:
            if not self.env.context.problem:
                await SEQUENCES[name](name, self.env).start(self.env.sequencer)
        self.report.seconds = time.monotonic() - began
        self.report.cycles = self.env.context.cycle - first_cycle
        self.drop_objection()

    def report_phase(self) -> None:
        self.report.problem = self.env.context.problem
        self.report.comparisons = self.env.scoreboard.comparator.comparisons
        self.report.bins = self.env.scoreboard.coverage.bins()


@cocotb.test()
@cocotb.parametrize(case=plan.mutants or plan.tests)
async def unit(dut: Any, case: str | int) -> None:
    dut.rst.value = 1
    if plan.mutants:
        dut.fault.value = case
    Clock(dut.clk, PERIOD_NS, unit="ns").start(start_high=False)
    report = UnitReport(str(case))
    uvm_root.clear_singletons()
    ConfigDB().set(None, "*", "report", report)
    ConfigDB().set(None, "*", "sequences", plan.tests if plan.mutants else [case])
    await uvm_root().run_test(UnitTest, keep_singletons=True)
    reports.append(report)
    Path(REPORTS).write_bytes(pickle.dumps(reports))
    assert report.problem is None, report.problem
