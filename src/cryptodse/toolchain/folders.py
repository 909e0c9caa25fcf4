"""Where cryptodse keeps its tools and its cache."""

import fcntl
import os
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from cryptodse.errors import UsageError


def tools_folder() -> Path:
    return _chosen("CRYPTODSE_TOOLS", "tools")


def cache_folder() -> Path:
    return _chosen("CRYPTODSE_CACHE", "stages")


def make_writable(folder: Path, chosen_with: str) -> Path:
    """Create `folder`, or explain which option or variable moves it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(
            f"cannot write to {folder}: {error.strerror}. Choose another folder with {chosen_with}."
        ) from None
    return folder


def make_lockable(folder: Path, chosen_with: str) -> Path:
    """As `make_writable`, for a folder that processes share. Some network file systems cannot."""
    with tempfile.TemporaryFile(dir=make_writable(folder, chosen_with)) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            raise UsageError(
                f"the file system of {folder} cannot lock files (flock: {error.strerror}). Choose "
                f"a folder on a local disk with {chosen_with}, or have it mounted with locking."
            ) from None
    return folder


def _chosen(variable: str, default: str) -> Path:
    chosen = os.environ.get(variable)
    return Path(chosen).expanduser().resolve() if chosen else user_cache_path("cryptodse") / default
