"""Install the pinned tools from conda-forge, with no conda."""

import asyncio
import hashlib
import os
import re
import shutil
import sys
import threading
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cryptodse.errors import UsageError
from cryptodse.toolchain.folders import make_lockable, tools_folder

# Cycle and LUT counts move with these versions, so the reference figures move when they do.
PINNED = ("verilator=5.052", "yosys=0.69", "clang-22=22.1.5", "lld=22.1")
MIRROR_VARIABLE = "CRYPTODSE_CONDA_MIRROR"
_COMPLETE = ".complete"


def prefix() -> Path:
    """Named after the pins, so that installs with different pins live side by side."""
    return tools_folder() / f"env-{hashlib.sha256(' '.join(PINNED).encode()).hexdigest()[:8]}"


def channel() -> str:
    """conda-forge, or a site's mirror of it: a URL or a folder."""
    mirror = os.environ.get(MIRROR_VARIABLE, "").strip()
    if mirror and "://" not in mirror:
        if not Path(mirror).expanduser().is_dir():
            raise UsageError(f"{MIRROR_VARIABLE}={mirror} is neither a URL nor a folder")
        return Path(mirror).expanduser().resolve().as_uri()
    return mirror or "conda-forge"


def is_fetched() -> bool:
    return (prefix() / _COMPLETE).exists()


def fetch() -> None:
    """Install the tools unless they are there. Only a finished install counts as one."""
    if is_fetched():
        return
    lock = FileLock(make_lockable(tools_folder(), "CRYPTODSE_TOOLS") / "fetch.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        _say("Another cryptodse is fetching the tools; waiting for it.")
        lock.acquire()
    try:
        if not is_fetched():
            shutil.rmtree(prefix(), ignore_errors=True)  # what an interrupted fetch left
            _install()
            (prefix() / _COMPLETE).touch()
    finally:
        lock.release()


def _install() -> None:
    _say(f"Looking up {', '.join(PINNED)} on {_shown(channel())} (first use only).")
    try:
        _run_apart(_solve_and_install())
    except Exception as error:  # rattler's errors share no base class
        raise UsageError(
            f"cannot fetch the tools into {tools_folder()}: {_shown(str(error))}\n"
            "Check the network and the free disk space, then run the command again. "
            f"{MIRROR_VARIABLE} names a mirror of conda-forge, and "
            "`cryptodse doctor` shows how to use your own tools instead."
        ) from None


def _run_apart(work: Coroutine[Any, Any, None]) -> None:
    """On a thread of its own, since in Jupyter and on a Dask worker this one has an event loop."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    outcome = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        outcome.result()
    finally:
        outcome.cancel()  # after an interrupt
        loop.call_soon_threadsafe(loop.call_soon, loop.stop)
        thread.join()
        loop.close()


async def _solve_and_install() -> None:
    import rattler
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    downloads = tools_folder() / "downloads"
    records = await rattler.solve(
        [channel()],
        PINNED,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    _say(
        f"Fetching {len(records)} packages ({megabytes:.0f} MB, about 2 GB on disk) into {prefix()}"
    )
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        task = progress.add_task("Fetching tools", total=len(records))

        class Reporter(rattler.InstallerReporter):
            def on_link_complete(self, index: int) -> None:
                progress.advance(task)
                done = int(progress.tasks[0].completed)
                if not console.is_terminal and (done % 25 == 0 or done == len(records)):
                    _say(f"  {done} of {len(records)} packages")

        await rattler.install(
            records,
            prefix(),
            cache_dir=downloads / "packages",
            execute_link_scripts=False,
            show_progress=False,
            reporter=Reporter(),
        )
    # The prefix holds its own links to every file.
    shutil.rmtree(downloads, ignore_errors=True)


def _shown(text: str) -> str:
    """Without the password that a mirror's URL may hold."""
    return re.sub(r"(?<=://)[^/@\s]+@", "", text)


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
