"""What Linux printed in a job. It prints only warnings and errors."""

import re
from pathlib import Path

from cryptodse.errors import StageError


def console_of(job_folder: Path) -> str:
    """Empty too if the job ran on bare metal."""
    path = job_folder / "console.txt"
    return path.read_text(errors="replace") if path.exists() else ""


def linux_stopped(console: str) -> StageError:
    lines = [line.strip() for line in console.splitlines() if re.search(r"\w", line)]
    telling = [line for line in lines if re.search("init: |WARNING|Unable|Oops|BUG|panic", line)]
    return StageError(f"Linux says: {[*telling, *lines][0][:300]}" if lines else "Linux hung")
