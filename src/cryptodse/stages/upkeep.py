"""List what the cache holds, and remove some of it."""

import contextlib
import fcntl
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.stages.cache import IN_USE_NAME
from cryptodse.stages.stage import RECORD_NAME
from cryptodse.toolchain.folders import make_lockable

# Whatever else lies in the folder is somebody else's.
_OURS = re.compile(r"[a-z-]+/[0-9a-f]{32}(\.work|\.lock)?|batch\w+\.work")
LEFTOVER = "leftover"


@dataclass(frozen=True)
class Item:
    """An entry, or else a `LEFTOVER` of a failed or killed run."""

    path: Path
    kind: str
    size: int
    last_used: float


def survey(root: Path) -> list[Item]:
    """The least recently used first."""
    items = []
    for path in (*root.glob("*"), *root.glob("*/*")):
        if _OURS.fullmatch(path.relative_to(root).as_posix()):
            with contextlib.suppress(FileNotFoundError):  # a running sweep has moved it
                size = sum(file.lstat().st_size for file in path.rglob("*") if file.is_file())
                record = path / RECORD_NAME
                if record.exists():
                    items.append(Item(path, path.parent.name, size, record.stat().st_mtime))
                else:
                    items.append(Item(path, LEFTOVER, size, 0))
    return sorted(items, key=lambda item: item.last_used)


def prune(root: Path, *, used_before: float, most_bytes: float) -> list[Item]:
    """Remove leftovers and old entries, then the least recently used until the rest fits."""
    if not root.is_dir():
        return []
    try:
        with _alone(make_lockable(root, "CRYPTODSE_CACHE")):
            items = survey(root)
            doomed = list(_doomed(items, used_before, most_bytes))
            for item in doomed:
                shutil.rmtree(item.path) if item.path.is_dir() else item.path.unlink()
    except BlockingIOError:
        raise UsageError(f"another cryptodse is using {root}; prune when it has ended") from None
    except OSError as error:
        raise UsageError(f"cannot prune {error.filename or root}: {error.strerror}") from None
    return doomed


def _doomed(items: Sequence[Item], used_before: float, most_bytes: float) -> Iterator[Item]:
    left = sum(item.size for item in items)
    for item in items:
        if item.kind == LEFTOVER or item.last_used < used_before or left > most_bytes:
            left -= item.size
            yield item


@contextlib.contextmanager
def _alone(root: Path) -> Iterator[None]:
    with (root / IN_USE_NAME).open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
