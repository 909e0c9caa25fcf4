"""Tell from a program's text which algorithms it uses.

Designs are laid out before any tool runs, so this cannot ask the compiler. The linker has the last
word: it names an algorithm that is missing, and a guess that it does not bear out fails the point.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.user.glue import Glue, Sign
from cryptodse.user.source_tree import LINKED_SUFFIXES, SourceTree

_COMMENT = re.compile(r"/\*.*?\*/|//[^\r\n]*", re.DOTALL)


class ProgramText:
    """The sources and the headers that they name outright, less what `glue` replaces."""

    def __init__(self, tree: SourceTree, glue: Sequence[Glue]) -> None:
        self._tree, self._glue = tree, glue
        replaced = {name for each in glue for name in each.replaced}
        texts = []
        for file in tree.files:
            text = file.contents.decode("latin-1")
            if file.endswith(LINKED_SUFFIXES):
                texts.append(text)
            elif Path(file).name not in replaced:
                texts.append(_COMMENT.sub("", text))
        self._text = "\n".join(texts)

    def named(self, algorithms: Iterable[Algorithm]) -> list[str]:
        words = set(re.findall(r"\bcdse_\w+", self._text, re.ASCII))
        return [each.name for each in algorithms if words.intersection(each.c_names)]

    def signs(self, stand_ins: Sequence[Glue]) -> list[Sign]:
        included = {Path(name).name for name in (*self._tree.files, *self._tree.not_found)}
        possible = [s for each in self._glue for s in each.signs if s.header in ("", *included)]
        possible += [
            s for each in stand_ins for s in each.signs if s.header in self._tree.not_found
        ]
        return [sign for sign in possible if re.search(sign.pattern, self._text)]

    def hiding(self, stand_ins: Sequence[Glue]) -> list[str]:
        """The user's headers that have the names of ours, and are used in their place."""
        ours = {path.name for each in stand_ins if each not in self._glue for path in each.files}
        return [str(file) for file in self._tree.files if Path(file).name in ours]
