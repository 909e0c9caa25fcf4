"""A real Dask scheduler and two workers on loopback, each with a cache of its own."""

import json
import subprocess
from pathlib import Path

import pytest

from cryptodse.sim.system import BuildSystem
from tb.designs import point
from tests.processes import copy_builds, points_in, start, tools_in, wait_until

CONFIG = """\
workload: {algorithm: sha-256, bytes: [8, 100, 8 KiB]}
designs: [{coupling: software, firmware: [portable, tuned]}]
synthesis: {target: none}
limits: {cycles: 520000}  # which the slowest point exceeds
"""
ON_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self._folder, self._processes = folder, []
        self._start("scheduler", "--port=0", "--scheduler-file=s.json", cache=folder / "none")
        self.address = wait_until(self._address)

    def _address(self):
        try:
            return json.loads((self._folder / "s.json").read_text())["address"]
        except (OSError, ValueError):
            return None

    def _start(self, role, *arguments, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "cwd": self._folder}
        module = f"distributed.cli.dask_{role}"
        self._processes.append(start(*ON_LOOPBACK, *arguments, module=module, **quiet, **options))
        return self._processes[-1]

    def add_worker(self, name, **variables):
        arguments = self.address, "--nthreads=1", "--no-nanny", f"--local-directory={name}-dask"
        worker = self._start("worker", *arguments, cache=self._folder / name, variables=variables)
        assert any("Registered to" in line for line in worker.stderr)
        return worker

    def close(self):
        for process in self._processes:
            process.kill()
            process.communicate()


@pytest.fixture
def cluster(cli, tmp_path):
    Path("c.yaml").write_text(CONFIG)
    running = Cluster(tmp_path)
    yield running
    running.close()


def test_results_equal_the_local_ones_though_a_worker_dies(cli, cache, cluster, tmp_path):
    assert cli("sweep", "c.yaml", "--out=local").status == 1
    workers = {name: cluster.add_worker(name) for name in ("one", "two")}
    # The model has to travel from the driver, and the firmware from worker to worker.
    driver = copy_builds(cache, [BuildSystem(point("sha-256", "software").design)], tmp_path / "d")
    sweep = start("sweep", "c.yaml", "--out=far", "--scheduler", cluster.address, cache=driver)
    busy = wait_until(
        lambda: [name for name in workers if tools_in(tmp_path / name / "simulation")]
    )
    workers[busy[0]].kill()
    _, err = sweep.communicate()
    assert (sweep.returncode, "Traceback" in err) == (1, False), err
    assert points_in("far") == points_in("local")
    (failed,) = [each for each in points_in("far") if each["status"] == "failed"]
    assert failed["error"].partition(". If")[0] in Path("far", failed["log"]).read_text()


def test_a_worker_with_another_tool_is_refused(cli, cluster, tmp_path):
    (fake := tmp_path / "yosys").write_text("#!/bin/sh\necho Yosys 0.99\n")
    fake.chmod(0o755)
    cluster.add_worker("odd", CRYPTODSE_YOSYS=str(fake))
    finished = cli("sweep", "c.yaml", "--scheduler", cluster.address)
    assert finished.status == 2
    assert "its yosys is 'Yosys 0.99', but the driver's is 'Yosys 0.69" in finished.err
