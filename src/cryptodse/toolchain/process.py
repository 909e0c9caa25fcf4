"""Run a tool with a log and a time limit, and leave nothing running after an interrupt."""

import contextlib
import os
import shlex
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from filelock import AcquireReturnProxy, BaseFileLock, Timeout

from cryptodse.errors import StageError, TimeLimitError

LOG_NAME = "log.txt"
TOOL_SECONDS = 3600

_running: set[subprocess.Popen[bytes]] = set()
_lock = threading.Lock()
_stopping = threading.Event()


def run_tool(
    name: str,
    command: Sequence[str | Path],
    folder: Path,
    *,
    env: Mapping[str, str] | None = None,
    seconds: float = TOOL_SECONDS,
) -> None:
    """Run `command` in `folder`, appending its output to the log there."""
    log = folder / LOG_NAME
    with log.open("ab") as output:
        output.write(f"$ {shlex.join(map(str, command))}\n".encode(errors="replace"))
        output.flush()
        with _lock:
            check_not_stopping()
            try:
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env=env,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,  # so that its children can be killed with it
                )
            except OSError as error:
                raise StageError(f"cannot start {name}: {error}", log) from None
            _running.add(process)
    try:
        status = process.wait(seconds)
    except subprocess.TimeoutExpired:
        raise TimeLimitError(f"{name} exceeded its time limit of {seconds:g} s", log) from None
    finally:
        if process.returncode is None:
            _kill(process)
            process.wait()
        with _lock:
            _running.discard(process)
    if status < 0:
        raise StageError(f"{name} was killed by {signal.Signals(-status).name}", log)
    if status:
        raise StageError(f"{name} failed: {_first_error(log) or f'exit status {status}'}", log)


def check_not_stopping() -> None:
    if _stopping.is_set():
        raise StageError("interrupted")


def patiently(lock: BaseFileLock) -> AcquireReturnProxy:
    """Wait for the lock, unless the run is interrupted."""
    while True:
        try:
            return lock.acquire(timeout=0.5)
        except Timeout:
            check_not_stopping()


@contextlib.contextmanager
def stopping_tools() -> Iterator[None]:
    """Kill every running tool, and refuse to start another until the block ends."""
    with _lock:
        _stopping.set()
        for process in _running:
            _kill(process)
    try:
        yield
    finally:
        _stopping.clear()


def _kill(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def _first_error(log: Path) -> str | None:
    lines = log.read_text(errors="replace").splitlines()
    errors = (line for line in lines if "error" in line.lower() and not line.startswith("$ "))
    return next((line.strip()[:300] for line in errors), None)
