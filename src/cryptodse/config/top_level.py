"""A config's top level, and the cores, CPUs and program that it defines."""

import re
from dataclasses import replace
from pathlib import Path

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from cryptodse.config import own_cpus, own_program
from cryptodse.config.document import Document, Section
from cryptodse.config.keys import algorithm_key
from cryptodse.config.own_cores import read_cores
from cryptodse.config.own_trace import read_trace_entry
from cryptodse.config.values import axis
from cryptodse.cpus.choice import CPU
from cryptodse.errors import UsageError, suggest
from cryptodse.files import printable
from cryptodse.interfaces.workload import ALGORITHM, BYTES, PROGRAM_KEY, SEEDS, TRACE_KEY
from cryptodse.registry import Registry
from cryptodse.user.trace import Trace

SHARED = ("workload", "system", "synthesis", "limits", "search")
_OTHERS = (
    "name",
    "cores",
    "cpus",
    "designs",
    "baseline",
    "objectives",
    "constraints",
    "published",
    "yardstick",
)


class TopLevel:
    """The sections of a config file.

    `registry` has the config's own definitions added, and `shared` what all designs share.
    `workloads` holds the keys of each entry, if `workload` is a list.
    """

    def __init__(self, path: Path, known: Registry, overrides: Section | None = None) -> None:
        self.document = document = Document(path)
        self.nodes: dict[str, Node] = {}
        self.workloads: dict[Node, Section] = {}
        settings: Section = {}
        for name, key, value in document.items(document.root, "a config"):
            group = name.partition(".")[0]
            if name == "workload" and isinstance(value, SequenceNode) and value.value:
                self.workloads = {node: self._listed_workload(node) for node in value.value}
            elif group in (*SHARED, "cores", "cpus"):
                if group == name and not isinstance(value, MappingNode):
                    raise UsageError(f"{document.place(key)}: {name} must be `key: value` lines")
                document.add(settings, name, key, value)
            elif name not in _OTHERS and not name.startswith("x-"):  # a place for anchors
                hint = suggest(name, (*SHARED, *_OTHERS))
                raise UsageError(f"{document.place(key)}: {name}: unknown key. {hint}")
            self.nodes[group] = value
        settings |= {key: given for key, given in (overrides or {}).items() if defines(key)}
        if seeds := settings.pop(f"{own_program.PREFIX}seeds", None):
            settings[SEEDS.key] = replace(seeds, key=SEEDS.key)
        self.name = self._name()
        self.shared = {key: given for key, given in settings.items() if not defines(key)}
        cores, self.own_axes = read_cores(
            {k: v for k, v in settings.items() if k.startswith("cores.")}, known
        )
        cpus = own_cpus.read_cpus(
            {k: v for k, v in settings.items() if k.startswith(own_cpus.PREFIX)}
        )
        self.registry = Registry(known.primitives, cores, own_cpus=cpus)
        own_build = self._own_build()
        if any(key.startswith(own_program.PREFIX) for key in settings):
            program = own_program.read_program(settings, own_build, self.name, self.registry)
            self.registry = Registry(known.primitives, cores, program, cpus)
            refuse(settings, (TRACE_KEY,), "does not go with workload.program")
        else:
            refuse(own_build, ("",), "needs a workload.program")
            if recorded := settings.get(TRACE_KEY):
                trace = read_trace_entry(recorded, self.name, self.registry)
                self.registry = Registry(known.primitives, cores, trace, cpus)

    def _listed_workload(self, node: Node) -> Section:
        section: Section = {}
        for name, key, value in self.document.items(node, "an entry of workload"):
            self.document.add(section, f"workload.{name}", key, value)
        refuse(
            section,
            (own_program.PREFIX, TRACE_KEY),
            "a program cannot be one of a list of workloads",
        )
        return section

    def _own_build(self) -> Section:
        section: Section = {}
        if isinstance(node := self.nodes.get("baseline"), MappingNode):
            self.document.add(section, "baseline", node, node)
        return {k: v for k, v in section.items() if k.startswith(own_program.BASELINE_PREFIX)}

    def entries(self) -> dict[Node, Section]:
        """The entries of `designs`, once the config has all that a sweep needs."""
        document = self.document
        for name in ("workload", "designs"):
            if name not in self.nodes:
                raise UsageError(f"{document.place(document.root)}: {name} is missing")
        for node, listed in (self.workloads or {self.nodes["workload"]: {}}).items():
            self._check_workload(self.shared | listed, document.place(node))
        designs = self.nodes["designs"]
        nodes = designs.value if isinstance(designs, SequenceNode) else [designs]
        if not nodes:
            raise UsageError(f"{document.place(designs)}: designs: the list is empty")
        entries = {node: document.section(node, "an entry of designs") for node in nodes}
        top_only = tuple(f"{name}." for name in (*SHARED, "cores", "cpus") if name != "system")
        for entry in entries.values():
            refuse(entry, top_only, "belongs at the top level")
        if self.registry.own_cpus and all(
            CPU.key not in s for s in (self.shared, *entries.values())
        ):
            place, name = document.place(self.nodes["cpus"]), self.registry.own_cpus[0].name
            raise UsageError(f"{place}: cpus: no design has one; add `system: {{cpu: {name}}}`")
        return entries

    def _check_workload(self, settings: Section, place: str) -> None:
        if self.registry.program:
            other = TRACE_KEY if isinstance(self.registry.program, Trace) else PROGRAM_KEY
            refuse(settings, (ALGORITHM.key, BYTES.key), f"does not go with {other}")
            return
        if ALGORITHM.key not in settings:
            raise UsageError(f"{place}: {ALGORITHM.key} is missing")
        if BYTES.key not in settings:
            for name in axis(algorithm_key(self.registry), settings[ALGORITHM.key]):
                _, algorithm = self.registry.algorithms[str(name)]
                if algorithm.size_parameter.default is None:
                    raise UsageError(f"{place}: {BYTES.key} is missing")

    def has_yardstick(self) -> bool:
        if (node := self.nodes.get("yardstick")) is None:
            return False
        place = self.document.place(node)
        if not (isinstance(node, ScalarNode) and node.value.lower() == "openssl"):
            raise UsageError(f"{place}: yardstick: the only choice is openssl")
        if self.registry.program:
            raise UsageError(f"{place}: yardstick: is for an algorithm, not a program")
        return True

    def _name(self) -> str:
        if (node := self.nodes.get("name")) is None:
            return printable(self.document.path.stem)
        name = printable(node.value.strip()) if isinstance(node, ScalarNode) else ""
        if not name.strip(".") or re.search(r"[/\x00-\x1f]", name) or len(name.encode()) > 200:
            place = self.document.place(node)
            raise UsageError(f"{place}: name: must be short text with no '/', as it names a folder")
        return name


def defines(key: str) -> bool:
    """Whether the key is part of a core's, a CPU's or a program's definition."""
    return key == TRACE_KEY or key.startswith(("cores.", own_cpus.PREFIX, own_program.PREFIX))


def refuse(section: Section, prefixes: tuple[str, ...], reason: str) -> None:
    for given in section.values():
        if given.key.startswith(prefixes):
            raise given.error(reason)
