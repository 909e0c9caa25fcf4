"""Run stages on Dask's workers. They share no disk with the driver, so artifacts travel."""

import asyncio
import contextlib
import platform
import threading
import time
import uuid
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cryptodse.errors import CryptodseError, StageError, UsageError
from cryptodse.resources import source_digest
from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import Runner
from cryptodse.stages.stage import Artifact, Facts, Outcome, Stage, Work
from cryptodse.toolchain.process import check_not_stopping, kill_tools_of
from cryptodse.toolchain.tools import Toolchain, ensure_toolchain, library_versions

_CONNECT_SECONDS = 10
_working_for: defaultdict[str, set[int]] = defaultdict(set)  # on a worker: each driver's threads


@dataclass(frozen=True)
class _Parcel:
    """An artifact, under its entry's name within a cache."""

    name: str
    facts: Facts
    files: dict[str, tuple[bytes, int]]

    @staticmethod
    def of(artifact: Artifact) -> "_Parcel":
        files = {
            p.name: (zlib.compress(p.read_bytes(), 1), p.stat().st_mode) for p in artifact.files
        }
        return _Parcel(_name_of(artifact.folder), artifact.facts, files)

    def unpack(self, cache: Cache) -> Artifact:
        files = {name: (zlib.decompress(data), mode) for name, (data, mode) in self.files.items()}
        return cache.store(cache.root / self.name, self.facts, files)


@dataclass(frozen=True)
class _Failure:
    kind: type[StageError]
    message: str
    log: bytes


class ClusterRunner(Runner):
    """Runs stages on Dask's workers.

    Dask runs the work of a lost worker again, on another.
    """

    def __init__(self, cache: Cache, client: Any, jobs: int | None) -> None:
        super().__init__(cache, jobs)
        self._client = client
        self._limit = jobs
        self._token = uuid.uuid4().hex
        self._identity = _identity(cache.tools)
        self._threads, self._counted = 0, 0.0

    def check_workers(self) -> None:
        """Each piece of work checks again, for workers that join later."""
        problems = self._client.run(_check_in_a_thread, self._identity, on_error="return")
        for address, problem in problems.items():
            if problem:
                raise UsageError(f"worker {address}: {problem}")

    def slots(self) -> int:
        if time.monotonic() > self._counted + 5:
            with self._connection():
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return self._limit or self._threads + 1  # one is kept waiting, so that a cluster may grow

    def run(self, work: Work) -> list[Outcome]:
        from distributed import KilledWorker

        if work.stages[0].is_local:
            return super().run(work)
        names, inputs = [*map(_name_of, work.entries)], [*map(_Parcel.of, work.inputs)]
        order = _Order(self._token, self._identity, work.stages, names, inputs)
        with self._connection():
            future = self._client.submit(_carry_out, order, pure=False)
            try:
                answers = _wait_for(future)
            except KilledWorker:
                return [StageError(f"every worker that tried to {work.stages[0]} died")] * len(
                    names
                )
            finally:
                future.release()
        return [self._outcome(*each) for each in zip(work.entries, answers, strict=True)]

    def stop(self) -> None:
        with contextlib.suppress(Exception):  # the cluster may be what has failed
            if self._client.status == "running":
                self._client.run(_abandon, self._token)

    def _outcome(self, entry: Path, answer: _Parcel | _Failure) -> Outcome:
        if isinstance(answer, _Parcel):
            return answer.unpack(self.cache)
        return answer.kind(answer.message, self.cache.store_log(entry, answer.log))

    @contextlib.contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except CryptodseError:
            raise
        except Exception as error:  # Dask's errors share no base class
            raise UsageError(f"the cluster failed: {type(error).__name__}: {error}") from None


@contextlib.contextmanager
def connect(address: str, cache: Cache, jobs: int | None) -> Iterator[ClusterRunner]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            "--scheduler needs Dask: install cryptodse with its `cluster` extra, "
            "as in pip install '.[cluster]'"
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(f"--scheduler: cannot reach {address}: {error}") from None
    with contextlib.closing(client):
        runner = ClusterRunner(cache, client, jobs)
        runner.check_workers()
        yield runner


@dataclass(frozen=True)
class _Order:
    token: str
    identity: dict[str, str]
    stages: Sequence[Stage]
    names: Sequence[str]
    inputs: Sequence[_Parcel]


def _wait_for(future: Any) -> list[_Parcel | _Failure]:
    while True:
        try:
            return future.result(timeout=0.5)
        except TimeoutError:
            check_not_stopping()


def _carry_out(order: _Order) -> list[_Parcel | _Failure]:
    """Runs on a worker."""
    if problem := _check(order.identity):
        raise UsageError(f"the worker on {platform.node()}: {problem}")
    cache = Cache(ensure_toolchain())
    inputs = [parcel.unpack(cache) for parcel in order.inputs]
    _working_for[order.token].add(threading.get_ident())
    try:
        outcomes = cache.run(Work(order.stages, [cache.root / n for n in order.names], inputs))
    finally:
        _working_for[order.token].discard(threading.get_ident())
    return [
        _Parcel.of(each)
        if isinstance(each, Artifact)
        else _Failure(type(each), str(each), each.log.read_bytes() if each.log else b"")
        for each in outcomes
    ]


def _abandon(token: str) -> None:
    kill_tools_of(set(_working_for[token]))


async def _check_in_a_thread(wanted: dict[str, str]) -> str | None:
    """Fetching the tools takes minutes, in which the worker's event loop must go on answering."""
    return await asyncio.to_thread(_check, wanted)


def _check(wanted: dict[str, str]) -> str | None:
    own = _identity(ensure_toolchain())
    wrong = [
        f"its {name} is {own.get(name)!r}, but the driver's is {value!r}"
        for name, value in wanted.items()
        if own.get(name) != value
    ]
    return "; ".join(wrong) or None


def _identity(tools: Toolchain) -> dict[str, str]:
    own = {"cryptodse source": source_digest()[:12], "processor": platform.machine()}
    return tools.banners() | library_versions() | own


def _name_of(entry: Path) -> str:
    return f"{entry.parent.name}/{entry.name}"
