"""Run a tool with a log and a time limit, and leave nothing running after an interrupt."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from filelock import AcquireReturnProxy, BaseFileLock, Timeout

from cryptodse.errors import KilledError, StageError, TimeLimitError

LOG_NAME = "log.txt"
TOOL_SECONDS = 3600

# Beside each tool waits a shell that kills its group once our end of stdin closes, which
# happens even if this process is killed outright.
_GUARDED = ("/bin/sh", "-c", 'exec 3<&0 </dev/null; (read _ <&3; kill -9 0) & exec "$@" 3<&-', "sh")

_OUT_OF_MEMORY = re.compile(rb"Killed signal|std::bad_alloc|out of memory")

_running: dict[subprocess.Popen[bytes], int] = {}  # with the thread that waits for each
_lock = threading.Lock()
_stopping = threading.Event()


def run_tool(
    name: str,
    command: Sequence[str | Path],
    folder: Path,
    *,
    env: Mapping[str, str] | None = None,
    seconds: float = TOOL_SECONDS,
    cwd: Path | None = None,
) -> None:
    """Run `command` in `folder`, or else in `cwd`, appending its output to the log in `folder`."""
    log = folder / LOG_NAME
    with log.open("ab") as output:
        output.write(f"$ {shlex.join(map(str, command))}\n".encode(errors="replace"))
        output.flush()
        with _lock:
            check_not_stopping()
            try:
                process = subprocess.Popen(
                    [*_GUARDED, *command],
                    cwd=cwd or folder,
                    env=env,
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,  # so that its children can be killed with it
                )
            except OSError as error:
                raise StageError(f"cannot start {name}: {error}", log) from None
            _running[process] = threading.get_ident()
    try:
        status = process.wait(seconds)
    except subprocess.TimeoutExpired:
        raise TimeLimitError(f"{name} exceeded its time limit of {seconds:g} s", log) from None
    finally:
        if process.returncode is None:
            _kill(process)
            process.wait()
        assert process.stdin
        process.stdin.close()
        with _lock:
            del _running[process]
    # A compiler's driver survives the death of the part that took the memory.
    if status == -signal.SIGKILL or (status and _OUT_OF_MEMORY.search(log.read_bytes()[-4000:])):
        raise KilledError(f"{name} was killed, probably for lack of memory", log)
    if status < 0:
        raise StageError(f"{name} was killed by {signal.Signals(-status).name}", log)
    if status:
        raise StageError(f"{name} failed: {_first_error(log) or f'exit status {status}'}", log)


def check_not_stopping() -> None:
    if _stopping.is_set():
        raise StageError("interrupted")


def acquire_unless_interrupted(lock: BaseFileLock) -> AcquireReturnProxy:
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


def kill_tools_of(threads: Collection[int]) -> None:
    with _lock:
        for process in (each for each, thread in _running.items() if thread in threads):
            _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def _first_error(log: Path) -> str | None:
    lines = log.read_text(errors="replace").splitlines()
    mentions = [line for line in lines if "error" in line.lower() and not line.startswith("$ ")]
    # A warning may quote a line, or name a file, that has the word in it.
    verdicts = [line for line in mentions if re.match(r"(\S.*: )?(fatal )?error: ", line)]
    return next((line.strip()[:300] for line in verdicts or mentions), None)
