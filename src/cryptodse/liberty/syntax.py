"""Liberty's syntax: groups within groups, each with its attributes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cryptodse.errors import StageError

_STRING = r'"[^"]*"'
_GAP = r"(?:\s|\\\r?\n|/\*.*?\*/|//[^\n]*)*+"
_STATEMENT = re.compile(
    rf"""{_GAP} (?:
        (?P<close>\}}) {_GAP} ;?
      | (?P<name>[\w.]+) {_GAP} (?:
            : {_GAP} (?P<value>{_STRING}|[^;\n}}]*?) [ \t\r]* (?:;|(?=[\n}}]|/\*))
          | \( (?P<arguments>(?:{_STRING}|[^")])*+) \) {_GAP} (?:(?P<open>\{{)|;?)
        )
    )""",
    re.VERBOSE | re.DOTALL,
)
_WORD = re.compile(rf'{_STRING}|[^\s,"\\]+')
_DEEPEST = 32


@dataclass
class Group:
    """A group such as `cell (NAND2) { ... }`. Values are as the file has them, with any quotes.

    `simple` holds the attributes written `name : value`, and `complex` those written `name (...)`.
    """

    kind: str
    arguments: str = ""
    simple: dict[str, str] = field(default_factory=dict)
    complex: list[tuple[str, str]] = field(default_factory=list)
    groups: list["Group"] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return _words(self.arguments)

    @property
    def name(self) -> str:
        return next(iter(self.names), "")

    def text(self, attribute: str, default: str = "") -> str:
        return self.simple.get(attribute, default).strip('"')

    def number(self, attribute: str, default: float = 0) -> float:
        return float(self.text(attribute) or default)

    def lists(self, attribute: str) -> list[list[str]]:
        """The arguments of each complex attribute of that name."""
        return [_words(arguments) for name, arguments in self.complex if name == attribute]

    def within(self, *kinds: str) -> list["Group"]:
        return [group for group in self.groups if group.kind in kinds]

    def lines(self) -> Iterator[str]:
        yield f"{self.kind} ({self.arguments}) {{"
        yield from (f"{name} : {value};" for name, value in self.simple.items())
        yield from (f"{name} ({arguments});" for name, arguments in self.complex)
        for group in self.groups:
            yield from group.lines()
        yield "}"


def _words(arguments: str) -> list[str]:
    return [word.strip('"') for word in _WORD.findall(arguments)]


def parse_libraries(text: str, file: str) -> list[Group]:
    """The `library` groups of one file."""
    open_groups, position = [Group("file")], 0

    def error(problem: str) -> StageError:
        start = len(text) - len(text[position:].lstrip())
        line = text.count("\n", 0, start) + 1
        return StageError(f"{file}:{line}: {problem}")

    while statement := _STATEMENT.match(text, position):
        group = open_groups[-1]
        if statement["close"]:
            if len(open_groups) == 1:
                raise error("this brace closes no group")
            open_groups.pop()
        elif statement["open"]:
            if len(open_groups) > _DEEPEST:
                raise error(f"groups lie more than {_DEEPEST} deep")
            group.groups.append(Group(statement["name"], statement["arguments"]))
            open_groups.append(group.groups[-1])
        elif statement["value"] is None:
            group.complex.append((statement["name"], statement["arguments"]))
        else:
            group.simple[statement["name"]] = statement["value"]
        position = statement.end()
    if not re.fullmatch(_GAP, text[position:], re.DOTALL):
        raise error("this is no Liberty statement, or the file is cut short")
    if len(open_groups) > 1:
        raise error(f"the file ends within {open_groups[-1].kind} ({open_groups[-1].name})")
    return open_groups[0].within("library")
