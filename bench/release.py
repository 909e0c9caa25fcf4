"""The first release, to measure against. It runs from git's history, on today's dependencies."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

RELEASE = "b33d727"


def environment_of_release(folder: Path) -> dict[str, str]:
    """In it, `python -m cryptodse` is that release."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parent.parent)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder / RELEASE, filter="data")
    return {**os.environ, "PYTHONPATH": str(folder / RELEASE / "src")}
