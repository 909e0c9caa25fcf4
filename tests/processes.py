"""Commands as processes of their own, with caches of their own."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path


def start(*arguments, cache, module="cryptodse", variables=None, **options):
    env = {**os.environ, "CRYPTODSE_CACHE": str(cache), **(variables or {})}
    command = [sys.executable, "-m", module, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen(command, env=env, text=True, **options)


def copy_builds(cache, goals, folder):
    """A cache that holds only these stages, so that a test need not wait for the compilers."""

    def copy(stage):
        entry = cache.get(stage).folder
        shutil.copytree(entry, folder / entry.relative_to(cache.root), dirs_exist_ok=True)
        for needed in stage.needs():
            copy(needed)

    for goal in goals:
        copy(goal)
    return folder


def points_in(folder):
    return json.loads(Path(folder, "results.json").read_text())["points"]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def tools_in(cache):
    """The processes whose working folder is in this cache."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            found += [int(link.parent.name)] * link.readlink().is_relative_to(cache)
    return found
