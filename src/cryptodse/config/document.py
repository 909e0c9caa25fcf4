"""Read YAML as text values by dotted key, each with the place where it was written."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, ScalarEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from cryptodse.errors import UsageError
from cryptodse.files import read_text

MAX_FILE_BYTES = 256 << 10
MAX_DEPTH = 12
MAX_VALUES = 5_000


@dataclass(frozen=True)
class Text:
    """A scalar as typed. Its key decides how it is read, so quoting never matters."""

    text: str
    place: str


@dataclass(frozen=True, eq=False)
class ConfigEntry:
    """A key and its values as the user wrote them, with the place to name in an error."""

    key: str
    place: str
    values: tuple[Text, ...]
    folder: Path = Path()  # where its relative paths start
    whole: str | None = None  # an option as typed, before it was split at its commas

    def error(self, message: str, value: Text | None = None) -> UsageError:
        return UsageError(f"{(value or self).place}: {self.key}: {message}")


Section = dict[str, ConfigEntry]


class Document:
    """A config file as YAML nodes, which know their lines."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path, MAX_FILE_BYTES)
        try:
            _check_size(path, text)
            root = YAML(typ="safe", pure=True).compose(text)
        except MarkedYAMLError as error:
            raise self._syntax_error(error, text) from None
        except ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise UsageError(f"{path}:{line}: YAML does not allow this control character") from None
        except (YAMLError, ValueError, AssertionError, OverflowError) as error:
            raise UsageError(f"{path}: not YAML: {str(error).partition(chr(10))[0]}") from None
        if root is None:
            raise UsageError(
                f"{path}: the file is empty; `cryptodse init keccak` writes an example"
            )
        self.root: Node = root

    def place(self, node: Node) -> str:
        return f"{self.path}:{node.start_mark.line + 1}"

    def items(self, node: Node, what: str) -> Iterator[tuple[str, Node, Node]]:
        """A mapping's names, key nodes and value nodes, with `<<` merges applied."""
        if not isinstance(node, MappingNode):
            raise UsageError(f"{self.place(node)}: {what} must be `key: value` lines")
        own: dict[str, tuple[str, Node, Node]] = {}
        merged: dict[str, tuple[str, Node, Node]] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise UsageError(f"{self.place(key)}: a key must be a plain word")
            if key.value == "<<":
                for source in value.value if isinstance(value, SequenceNode) else [value]:
                    merged = {item[0]: item for item in self.items(source, what)} | merged
            elif key.value in own:
                first = self.place(own[key.value][1])
                raise UsageError(f"{self.place(key)}: {key.value}: already given at {first}")
            else:
                own[key.value] = (key.value, key, value)
        return iter((merged | own).values())

    def section(self, node: Node, what: str) -> Section:
        section: Section = {}
        for name, key, value in self.items(node, what):
            self.add(section, name, key, value)
        return section

    def add(self, section: Section, name: str, key: Node, value: Node) -> None:
        place = self.place(key)
        if isinstance(value, MappingNode):
            for inner, inner_key, inner_value in self.items(value, name):
                self.add(section, f"{name}.{inner}", inner_key, inner_value)
            return
        if name in section:
            raise UsageError(f"{place}: {name}: already given at {section[name].place}")
        nodes = value.value if isinstance(value, SequenceNode) else [value]
        if not nodes:
            raise UsageError(f"{place}: {name}: the list is empty")
        for node in nodes:
            if not isinstance(node, ScalarNode):
                raise UsageError(f"{self.place(node)}: {name}: a list holds plain values only")
            if not node.value.strip():
                raise UsageError(f"{place}: {name}: the value is missing")
        texts = tuple(Text(node.value.strip(), self.place(node)) for node in nodes)
        section[name] = ConfigEntry(name, place, texts, self.path.parent)

    def _syntax_error(self, error: MarkedYAMLError, text: str) -> UsageError:
        mark = error.problem_mark or error.context_mark
        line = mark.line if mark else 0
        problem = error.problem
        if "\t" in "".join(text.split("\n")[line : line + 1]):
            problem = "YAML does not allow a tab here; use spaces"
        elif error.context and error.context_mark and error.context_mark.line != line:
            problem = f"{problem} ({error.context} from line {error.context_mark.line + 1})"
        return UsageError(f"{self.path}:{line + 1}: {problem}")


def _check_size(path: Path, text: str) -> None:
    """Counts an alias as all that it stands for, without building anything."""
    anchored: dict[str, tuple[int, int] | None] = {}  # values and depth; None while still open
    open_nodes: list[tuple[str | None, int]] = []
    deepest: list[int] = []
    values = 0
    for event in YAML(typ="safe", pure=True).parse(text):
        place, depth = f"{path}:{event.start_mark.line + 1}", len(open_nodes)
        if isinstance(event, AliasEvent):
            if (extent := anchored.get(event.anchor, (1, 0))) is None:
                raise UsageError(f"{place}: *{event.anchor} is inside its own anchor")
            values, depth = values + extent[0], depth + extent[1]
        elif isinstance(event, CollectionStartEvent):
            anchored[event.anchor] = None
            open_nodes.append((event.anchor, values))
            deepest.append(depth := depth + 1)
            values += 1
        elif isinstance(event, CollectionEndEvent):
            (anchor, before), depth = open_nodes.pop(), deepest.pop()
            anchored[anchor or ""] = values - before, depth - len(open_nodes)
        elif isinstance(event, ScalarEvent):
            anchored[event.anchor] = 1, 0
            values += 1
        if deepest:
            deepest[-1] = max(deepest[-1], depth)
        if depth > MAX_DEPTH:
            raise UsageError(f"{place}: nested more than {MAX_DEPTH} deep")
        if values > MAX_VALUES:
            raise UsageError(f"{place}: more than {MAX_VALUES:,} keys and values, aliases included")


def from_option(key: str, text: str, option: str) -> ConfigEntry:
    """A setting from the command line. Commas make a list, with or without brackets."""
    parts = [
        part.strip(" '\"") for part in text.strip().removeprefix("[").removesuffix("]").split(",")
    ]
    if not all(parts):
        raise UsageError(f"{option}: {key}: a value is missing")
    return ConfigEntry(key, option, tuple(Text(part, option) for part in parts), whole=text)


def from_set_options(assignments: list[str]) -> Section:
    section: Section = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UsageError(f"--set {assignment}: write KEY=VALUE, such as system.wait_states=1")
        section[key.strip()] = from_option(key.strip(), text, "--set")
    return section
