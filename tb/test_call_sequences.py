"""Random sequences of API calls on several engines, against `api_model.py`."""

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from cryptodse.errors import StageError
from cryptodse.firmware import families
from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.design import Design
from cryptodse.sim.system import BuildSystem, Job, run_jobs
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import obtain
from tb.api_model import SYMBOLS, ApiModel
from tb.designs import point, three_engines
from tb.runs import full

IN_CI = 20  # sequences, which is enough to find the fault that the last test plants


def try_sequences(model, firmware, folder, examples, phases=(Phase.generate, Phase.shrink)):
    def simulate(sequence):
        (outcome,) = run_jobs(model, firmware, [Job(sequence, stall_seed=1)], folder)
        if isinstance(outcome, StageError):
            raise AssertionError(str(outcome))
        return outcome.outputs

    chosen = settings(
        max_examples=examples,
        stateful_step_count=80,
        phases=phases,
        deadline=None,
        derandomize=True,
        report_multiple_bugs=False,
        suppress_health_check=[*HealthCheck],
    )
    run_state_machine_as_test(lambda: ApiModel(simulate), settings=chosen)


def built(cache, design):
    return obtain(cache, [BuildSystem(design), Compile(design, SYMBOLS)])


@pytest.mark.parametrize(
    ("couplings", "examples"),
    [
        ("mmio dma mailbox", IN_CI),
        full("mmio dma mailbox", 150),
        full("rocc mailbox coprocessor", 100),
        full("mailbox tight mmio", 60),
    ],
)
def test_any_sequence_of_calls(cache, tmp_path, couplings, examples):
    try_sequences(*built(cache, three_engines(*couplings.split()).design), tmp_path, examples)


@pytest.mark.full
def test_any_sequence_of_calls_in_software(cache, tmp_path):
    points = (point(name, "software") for name in ("sha3-256", "sha-256", "aes-128-gcm"))
    design = Design(tuple(each.design.engines[0] for each in points))
    try_sequences(*built(cache, design), tmp_path, 30)


@pytest.mark.full
def test_the_sequences_find_an_engine_that_keeps_a_context(cache, tmp_path, monkeypatch):
    """No engine is asked to let go of a context that goes to another family."""

    def asks_no_engine(engines):
        files = families.family_headers(engines)
        return files | {"families.h": files["families.h"] + "#define EACH_ENGINE(DO)\n"}

    design = three_engines().design
    model, _ = built(cache, design)
    monkeypatch.setattr("cryptodse.firmware.sources.family_headers", asks_no_engine)
    monkeypatch.setenv("CRYPTODSE_CACHE", str(tmp_path / "cache"))  # keeps it out of the real one
    faulty = Cache(cache.tools).get(Compile(design, SYMBOLS))
    with pytest.raises(AssertionError, match="an output of call"):
        try_sequences(model, faulty, tmp_path, IN_CI, phases=(Phase.generate,))
