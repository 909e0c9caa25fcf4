"""Run a command with the provider, while its chips stay alive."""

import contextlib
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.openssl.build import environment
from cryptodse.openssl.chips import Chips
from cryptodse.openssl.server import Server

_POLL_SECONDS = 0.05


def check_command(command: Sequence[str]) -> None:
    if not shutil.which(command[0]):
        raise UsageError(f"{command[0]}: no such program")


def run_command(command: Sequence[str], provider: Path, chips: Chips) -> tuple[int, bool]:
    """Returns its exit status, as a shell gives one, and whether it ever loaded the provider."""
    with tempfile.TemporaryDirectory(prefix="cryptodse-") as folder:
        socket = Path(folder) / "socket"
        try:
            server = Server(socket, chips)
        except OSError as error:
            raise UsageError(
                f"cannot listen at {socket}: {error}; set TMPDIR to another folder"
            ) from None
        with server:
            threading.Thread(
                target=server.serve_forever, args=(_POLL_SECONDS,), daemon=True
            ).start()
            try:
                status = _wait_for(
                    command, environment(provider, socket, Path(folder) / "openssl.cnf")
                )
            finally:
                server.shutdown()
            server.close_sessions()
    return (status if status >= 0 else 128 - status), server.was_reached


def _wait_for(command: Sequence[str], variables: dict[str, str]) -> int:
    try:
        process = subprocess.Popen(command, env=variables, close_fds=False)
    except OSError as error:
        raise UsageError(f"cannot run {command[0]}: {error.strerror}") from None
    with process, _passing_signals_to(process):
        return process.wait()


@contextlib.contextmanager
def _passing_signals_to(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """A server is ended by a signal, and its account is wanted all the same."""
    requests = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {each: signal.getsignal(each) for each in requests}
    for each in (each for each in requests if before[each] != signal.SIG_IGN):
        signal.signal(each, lambda number, _: process.send_signal(number))
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
