"""A recorded application, as a workload."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.files import UserFile
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.memory_map import STACK_BYTES
from cryptodse.stages.stage import digest
from cryptodse.trace.operations import Operation
from cryptodse.user.program import Program
from cryptodse.user.source_tree import SourceTree

_NO_SOURCES = SourceTree(Path(), (), (), (), frozenset())


@dataclass(frozen=True)
class Trace(Program):
    """A program that only calls the C API. So it is laid out and reported as any other."""

    file: UserFile | None = field(default=None, compare=False)
    operations: Sequence[Operation] = field(default=(), compare=False, repr=False)

    @staticmethod
    def of(
        name: str,
        algorithms: Iterable[Algorithm],
        operations: Sequence[Operation] = (),
        file: UserFile | None = None,
    ) -> "Trace":
        """Without `operations`, it stands for an application that is yet to run."""
        uses = dict.fromkeys(name for each in algorithms for name in (each.name, *each.helpers))
        origin = digest([*map(str, operations)])
        return Trace(
            name,
            _NO_SOURCES,
            (),
            "",
            STACK_BYTES,
            (),
            (*uses,),
            origin,
            file=file,
            operations=operations,
        )
