"""Finished stages on disk. An entry appears whole or not at all, and processes may share it."""

import contextlib
import errno
import fcntl
import hashlib
import json
import os
import shutil
import tempfile
import traceback
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from cryptodse.errors import DiskFullError, StageError
from cryptodse.stages.keys import key_of
from cryptodse.stages.stage import RECORD_NAME, Artifact, Facts, Outcome, Stage, Work, digest
from cryptodse.toolchain.folders import cache_folder, make_lockable
from cryptodse.toolchain.process import LOG_NAME, acquire_unless_interrupted
from cryptodse.toolchain.tools import Toolchain

IN_USE_NAME = "in-use.lock"
_RESERVE_BYTES = 32 << 20


class Cache:
    """The folder of stages that have run.

    While one exists, nobody prunes its folder.
    """

    def __init__(self, tools: Toolchain) -> None:
        self.tools = tools
        self._passing: dict[Path, Artifact] = {}  # the results that only this command may reuse
        self.root = make_lockable(cache_folder(), "CRYPTODSE_CACHE")
        in_use = os.open(self.root / IN_USE_NAME, os.O_RDONLY | os.O_CREAT, 0o666)
        weakref.finalize(self, os.close, in_use)
        fcntl.flock(in_use, fcntl.LOCK_SH)

    def entry(self, stage: Stage, inputs: Sequence[Artifact]) -> Path:
        """Where the stage's result is, or would be."""
        key = [key_of(stage, self.tools), [each.digest for each in inputs]]
        return self.root / stage.kind / digest(key)[:32]

    def load(self, entry: Path) -> Artifact | None:
        """The artifact at `entry`, unless it is missing or any byte of it has changed."""
        if entry in self._passing:
            return self._passing[entry]
        try:
            record = json.loads((entry / RECORD_NAME).read_bytes())
            files = [entry / name for name in record["files"]]
            if _content(record["facts"], files) != record["digest"]:
                return None
        except (OSError, ValueError, KeyError, TypeError):
            return None
        with contextlib.suppress(OSError):
            os.utime(entry / RECORD_NAME)  # tells pruning when it was last used
        return Artifact(entry, record["facts"], record["digest"])

    def get(self, stage: Stage) -> Artifact:
        """The stage's result, after those it needs, one at a time."""
        inputs = [self.get(needed) for needed in stage.needs()]
        entry = self.entry(stage, inputs)
        return self.load(entry) or self._compute(stage, inputs, entry)

    def run(self, work: Work) -> list[Outcome]:
        shortcuts = self._run_together(work) if len(work.stages) > 1 else [None]
        outcomes: list[Outcome] = []
        for stage, entry, facts in zip(work.stages, work.entries, shortcuts, strict=True):
            try:
                made = None if facts is None else self.store(entry, facts, {})
                outcomes.append(made or self._compute(stage, work.inputs, entry))
            except StageError as error:
                outcomes.append(error)
        return outcomes

    def store(self, entry: Path, facts: Facts, files: Mapping[str, tuple[bytes, int]]) -> Artifact:
        """Take in a result that was made elsewhere. Each file comes with its mode."""
        with self._writing(entry):
            if artifact := self.load(entry):
                return artifact
            work = _fresh_work_folder(entry)
            for name, (contents, mode) in files.items():
                (work / name).write_bytes(contents)
                (work / name).chmod(mode)
            return _publish(entry, work, facts, [work / name for name in files])

    def store_log(self, entry: Path, text: bytes) -> Path:
        with self._writing(entry):
            log = _fresh_work_folder(entry) / LOG_NAME
            log.write_bytes(text)
            return log

    def _compute(self, stage: Stage, inputs: Sequence[Artifact], entry: Path) -> Artifact:
        """A failure is not cached, but its folder stays until the next attempt, for the log."""
        with self._writing(entry):
            if artifact := self.load(entry):  # another process was first
                return artifact
            work = _fresh_work_folder(entry)
            try:
                facts = stage.run(self.tools, inputs, work)
            except Exception as error:  # a faulty generator fails its own points, not the sweep
                self._check_space(work)
                raise _logged(error, work / LOG_NAME) from error
            self._check_space(work)
            kept = [path for pattern in stage.outputs for path in work.glob(pattern)]
            if stage.is_lasting(facts):
                return _publish(entry, work, facts, kept)
            # Filed under its contents, where no later command looks for it.
            files = {path.name: (path.read_bytes(), path.stat().st_mode) for path in kept}
            filed = entry.with_name(_content(facts, kept)[:32])
            self._passing[entry] = self.store(filed, facts, files)
            shutil.rmtree(work.parent, ignore_errors=True)
            return self._passing[entry]

    def _run_together(self, work: Work) -> list[Facts | None]:
        try:
            with tempfile.TemporaryDirectory(".work", "batch", self.root) as folder:
                return work.stages[0].run_together(
                    work.stages, self.tools, work.inputs, Path(folder)
                )
        except Exception:  # run alone, each stage gets its own verdict and log
            return [None] * len(work.stages)

    @contextlib.contextmanager
    def _writing(self, entry: Path) -> Iterator[None]:
        try:
            entry.parent.mkdir(exist_ok=True)
            with acquire_unless_interrupted(FileLock(entry.with_suffix(".lock"))):
                yield
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise self._disk_full() from None
            raise StageError(f"cannot write to the cache: {error}") from None

    def _check_space(self, work: Path) -> None:
        """Some tools ignore a failed write, and would leave a short file that looks finished."""
        if shutil.disk_usage(self.root).free < _RESERVE_BYTES:
            shutil.rmtree(work, ignore_errors=True)
            raise self._disk_full()

    def _disk_full(self) -> DiskFullError:
        return DiskFullError(
            f"the disk that holds {self.root} is full. Free some space (`cryptodse cache prune`) "
            "or move the cache with CRYPTODSE_CACHE; the same command then carries on from here."
        )


def _fresh_work_folder(entry: Path) -> Path:
    """Its name is new, so that a tool left over from a killed run cannot write into it."""
    attempts = entry.with_suffix(".work")
    for leftover in (entry, attempts):
        shutil.rmtree(leftover, ignore_errors=True)
    work = attempts / os.urandom(4).hex()
    work.mkdir(parents=True)
    return work


def _logged(error: Exception, log: Path) -> StageError:
    expected = isinstance(error, StageError)
    with log.open("a", encoding="utf-8", errors="replace") as output:
        output.write(f"\n{error}\n" if expected else "".join(traceback.format_exception(error)))
    if expected:
        return type(error)(str(error), log)
    return StageError(f"{type(error).__name__}: {error}", log)


def _publish(entry: Path, work: Path, facts: Facts, kept: Sequence[Path]) -> Artifact:
    """Drop the scratch files, write the record, and move the rest into place."""
    for path in work.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path not in kept and path.name != LOG_NAME:
            path.unlink()
    content = _content(facts, kept)
    record = {"facts": facts, "digest": content, "files": [path.name for path in kept]}
    (work / RECORD_NAME).write_text(json.dumps(record))
    work.rename(entry)
    shutil.rmtree(work.parent, ignore_errors=True)
    return Artifact(entry, facts, content)


def _content(facts: Facts, files: Sequence[Path]) -> str:
    return digest([facts, {p.name: hashlib.sha256(p.read_bytes()).hexdigest() for p in files}])
