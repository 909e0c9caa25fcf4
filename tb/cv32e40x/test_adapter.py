"""The adapter between CV32E40X and CV-X-IF 1.0, with neither the CPU nor a coprocessor."""

from cryptodse.verify.unit_plan import run_unit
from tb.designs import adapter


def test_the_adapter_makes_its_own_ids_and_kills(cache, tmp_path):
    chosen, tests = adapter(), ("directed", "back-to-back", "reset")
    reports = run_unit(cache.get(chosen.unit()), chosen.plan(tests), tmp_path)
    assert {report.name: report.problem for report in reports} == dict.fromkeys(tests)
    assert min(reports[0].bins.values()) > 0
