import pytest

from cryptodse.sim.system import BuildSystem
from cryptodse.verify.exercising import CALM, run_exercises


@pytest.fixture
def run(cache, tmp_path_factory):
    """Run exercises on a point's whole system."""

    def run(chosen, exercises, conditions=CALM, **build):
        system, folder = BuildSystem(chosen.design, **build), tmp_path_factory.mktemp("run")
        return run_exercises(cache, system, exercises, folder, conditions=conditions)

    return run
