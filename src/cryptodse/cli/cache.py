"""`cache`: show it, and prune it."""

import math
import time
from collections.abc import Sequence
from typing import Annotated

import typer

from cryptodse.config.document import from_option
from cryptodse.config.values import single
from cryptodse.errors import UsageError, suggest
from cryptodse.interfaces.params import Parameter
from cryptodse.stages import upkeep
from cryptodse.toolchain.folders import cache_folder

_ACTIONS = ("show", "prune")
_UNUSED_DAYS = 30
_SIZE = Parameter(key="size", help="", kind="size", maximum=2**60)


def cache(
    action: Annotated[str, typer.Argument(metavar="[show|prune]")] = "show",
    older_than: Annotated[
        float | None,
        typer.Option(metavar="DAYS", min=0, help=f"Unused for this long. Default: {_UNUSED_DAYS}."),
    ] = None,
    max_size: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Keep the most recently used that fit.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Remove every entry.")] = False,
) -> None:
    if action not in _ACTIONS:
        raise UsageError(f"cache: '{action}' is not valid. {suggest(action, _ACTIONS)}")
    root = cache_folder()
    if action == "prune":
        days = older_than if older_than is not None else math.inf if max_size else _UNUSED_DAYS
        size = single(_SIZE, from_option("size", max_size, "--max-size")) if max_size else math.inf
        assert isinstance(size, int | float)
        before = math.inf if everything else time.time() - days * 86_400
        print(f"Removed {_total(upkeep.prune(root, used_before=before, most_bytes=size))}.")
    elif older_than is not None or max_size or everything:
        raise UsageError("these options are for `cryptodse cache prune`")
    items = upkeep.survey(root)
    print(f"{root}: {_total(items)}")
    for kind in sorted({item.kind for item in items if item.size}):
        print(f"  {kind:<12}{_total([item for item in items if item.kind == kind])}")


def _total(items: Sequence[upkeep.Item]) -> str:
    count, size = sum(bool(item.size) for item in items), sum(item.size for item in items)
    return f"{count:,} {'entry' if count == 1 else 'entries'}, {size / 2**20:,.1f} MiB"
