"""Finished stages on disk. An entry appears whole or not at all, and processes may share it."""

import hashlib
import json
import shutil
import traceback
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from cryptodse.errors import StageError
from cryptodse.stages.stage import RECORD_NAME, Artifact, Facts, Stage, class_digest, digest
from cryptodse.toolchain.folders import cache_folder, make_writable
from cryptodse.toolchain.process import LOG_NAME, patiently
from cryptodse.toolchain.tools import Toolchain


class Cache:
    def __init__(self, tools: Toolchain) -> None:
        self.tools = tools
        self.root = make_writable(cache_folder(), "CRYPTODSE_CACHE")

    def entry(self, stage: Stage, inputs: Sequence[Artifact]) -> Path:
        """Where the stage's result is, or would be."""
        key = [class_digest(type(stage)), stage.key(self.tools), [a.digest for a in inputs]]
        return self.root / stage.kind / digest(key)[:32]

    def load(self, entry: Path) -> Artifact | None:
        """The artifact at `entry`, unless it is missing or has lost bytes."""
        try:
            record = json.loads((entry / RECORD_NAME).read_bytes())
            if all((entry / name).stat().st_size == n for name, n in record["sizes"].items()):
                return Artifact(entry, record["facts"], record["digest"])
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return None

    def compute(self, stage: Stage, inputs: Sequence[Artifact], entry: Path) -> Artifact:
        """Run the stage into `entry`, unless another process does so first.

        A failure is not cached, but its folder stays until the next attempt, for the log.
        """
        entry.parent.mkdir(exist_ok=True)
        with patiently(FileLock(entry.with_suffix(".lock"))):
            if artifact := self.load(entry):
                return artifact
            work = entry.with_suffix(".work")
            for leftover in (entry, work):
                shutil.rmtree(leftover, ignore_errors=True)
            work.mkdir()
            try:
                facts = stage.run(self.tools, inputs, work)
            except Exception as error:  # a faulty generator fails its own points, not the sweep
                raise _logged(error, work / LOG_NAME) from error
            content = _seal(stage, facts, work)
            work.rename(entry)
            return Artifact(entry, facts, content)

    def get(self, stage: Stage) -> Artifact:
        """The stage's result, after those it needs, one at a time."""
        inputs = [self.get(needed) for needed in stage.needs()]
        entry = self.entry(stage, inputs)
        return self.load(entry) or self.compute(stage, inputs, entry)


def _logged(error: Exception, log: Path) -> StageError:
    expected = isinstance(error, StageError)
    with log.open("a", encoding="utf-8") as output:
        output.write(f"\n{error}\n" if expected else "".join(traceback.format_exception(error)))
    return StageError(str(error) if expected else f"{type(error).__name__}: {error}", log)


def _seal(stage: Stage, facts: Facts, work: Path) -> str:
    """Drop the scratch files, write the record, and return a hash of what the stage made."""
    kept = sorted({path for pattern in stage.outputs for path in work.glob(pattern)})
    for path in work.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path not in kept and path.name != LOG_NAME:
            path.unlink()
    files = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in kept}
    content = digest([facts, files])
    sizes = {path.name: path.stat().st_size for path in kept}
    (work / RECORD_NAME).write_text(json.dumps({"facts": facts, "digest": content, "sizes": sizes}))
    return content
