"""Find the `case` statements that slang cannot read in any useful time.

Outside `always_comb`, it looks for latches by listing the patterns that a `case` leaves uncovered.
That list explodes when many items differ in many bits, as in a one-hot table: 64 items take a
fifth of a second, and 256 take hours.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from cryptodse.user.verilog_values import whole_number

_MOST_ITEMS = _MOST_BITS = 64


def has_wide_case(tree: dict[str, Any]) -> bool:
    """`tree` is slang's syntax tree."""
    for block in _nodes(tree, "ProceduralBlock"):
        if block["procedureKind"] == "Always" and not _is_clocked(block):
            for case in _nodes(block, "Case"):
                labels = (label for item in case.get("items", ()) for label in item["expressions"])
                numbers = (whole_number(label.get("constant", "")) for label in labels)
                values = [number for number in numbers if number is not None]
                differing = reduce(or_, (value ^ values[0] for value in values), 0)
                if len(values) > _MOST_ITEMS and differing.bit_count() > _MOST_BITS:
                    return True
    return False


def _is_clocked(block: dict[str, Any]) -> bool:
    events = _nodes(block["body"].get("timing", {}), "SignalEvent")
    return any(event["edge"] != "None" for event in events)


def _nodes(root: dict[str, Any], kind: str) -> Iterator[dict[str, Any]]:
    waiting: list[Any] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += node
        elif isinstance(node, dict):
            if node.get("kind") == kind:
                yield node
                if kind == "ProceduralBlock":  # these are most of the tree, and never nest
                    continue
            waiting += node.values()
