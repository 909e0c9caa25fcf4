"""Classes of lengths around a block size, for functional coverage."""

from collections.abc import Mapping


def length_classes(block: int) -> dict[str, range]:
    return {
        "empty": range(1),
        "part of a word": range(1, 4),
        "under a block": range(4, block - 1),
        "a block less a byte": range(block - 1, block),
        "one block": range(block, block + 1),
        "over a block": range(block + 1, 2 * block),
        "two blocks or more": range(2 * block, 2 * block + 9),
    }


def class_of(size: int, classes: Mapping[str, range]) -> str:
    """The last class that begins at or below `size`."""
    return [name for name, sizes in classes.items() if size >= sizes.start][-1]
