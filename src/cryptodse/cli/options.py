"""Options that several commands share, and the single point that they describe."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cryptodse import registry
from cryptodse.cli.output import say
from cryptodse.config.document import Section, from_option, from_set_options
from cryptodse.config.keys import algorithm_key, core_name_key
from cryptodse.config.own_trace import read_trace_entry
from cryptodse.config.top_level import TopLevel
from cryptodse.config.values import THOUSANDS, single
from cryptodse.cpus.choice import CPU
from cryptodse.errors import UsageError
from cryptodse.files import printable
from cryptodse.interfaces import algorithm as algorithms
from cryptodse.interfaces.design import Primitive
from cryptodse.interfaces.workload import ALGORITHM, BYTES, TRACE_KEY
from cryptodse.points.layout import CORE_NAME
from cryptodse.registry import Registry
from cryptodse.report import ownership
from cryptodse.toolchain.folders import make_writable

if TYPE_CHECKING:
    from cryptodse.cli.stored import StoredPoint
    from cryptodse.results.point import PointResult

_LARGE = ("bytes", "_cycles", "messages")  # the ends of the keys whose values pass a thousand

Algorithm = Annotated[str | None, typer.Argument(metavar="ALGORITHM", help="See `cryptodse list`.")]
Coupling = Annotated[
    str | None, typer.Option("--coupling", metavar="C", help="See `cryptodse list`.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key wherever it applies."),
]
FromResults = Annotated[
    Path | None, typer.Option("--from", metavar="DIR", help="Take a design from these results.")
]
ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Take your own cores from this config."),
]
Waves = Annotated[Path | None, typer.Option("--waves", metavar="FILE", help="Write a VCD file.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Default: as cores and memory allow.")
]
PointId = Annotated[str | None, typer.Option("--point", metavar="ID", help="That design's id.")]


@dataclass(frozen=True)
class Selection:
    """What a command's options say, and what those names mean. `stored` is a result's point."""

    settings: Section
    known: Registry
    stored: "PointResult | None"

    @property
    def algorithm(self) -> algorithms.Algorithm:
        if program := self.known.program:
            uses = ", ".join(program.uses) or "none"
            raise UsageError(f"ALGORITHM is missing; of the choices, this program uses {uses}")
        name = single(algorithm_key(self.known), self.settings[ALGORITHM.key])
        return self.known.algorithms[str(name)][1]

    @property
    def core(self) -> Primitive:
        family = self.known.algorithms[self.algorithm.name][0]
        given = self.settings.get(CORE_NAME)
        name = single(core_name_key(self.known), given) if given else None
        return self.known.cores_of(family.name).get(str(name), family)

    def with_any_size(self) -> Section:
        """For commands to which the payload's size does not matter."""
        if self.known.program:
            return self.settings
        size = from_option(BYTES.key, str(self.algorithm.sample_sizes[0]), "the command")
        return {BYTES.key: size} | self.settings


def read_assignments(assignments: list[str] | None) -> Section:
    """Says how it has read a list of sizes that could as well be one size with thousands."""
    settings = from_set_options(assignments or [])
    for key, given in settings.items():
        text = (given.whole or "").strip()
        if key.endswith(_LARGE) and re.fullmatch(THOUSANDS, text) and ",0" not in text:
            say(
                f"note: {key}={text} is read as a list of {len(given.values)} values. "
                f"Write {text.replace(',', '')} for one number, or [{text}] for the list."
            )
    return settings


def select(
    algorithm: str | None,
    coupling: str | None,
    assignments: list[str] | None,
    results: Path | None,
    point_id: str | None,
    config: Path | None,
) -> Selection:
    stored, given = _stored_point(results, point_id), read_assignments(assignments)
    if coupling is not None:
        given = {"coupling": from_option("coupling", coupling, "--coupling")} | given
    if algorithm is not None:
        given = {ALGORITHM.key: from_option(ALGORITHM.key, algorithm, "ALGORITHM")} | given
    known = _definitions(config, stored, names_an_algorithm=ALGORITHM.key in given)
    settings = stored.settings(given) if stored else {}
    if stored and stored.is_of_a_program and ALGORITHM.key in given:
        from cryptodse.cli.stored import for_an_algorithm

        family, _ = known.algorithms[str(single(algorithm_key(known), given[ALGORITHM.key]))]
        settings = for_an_algorithm(settings, family.name)
    settings |= given
    if ALGORITHM.key not in settings and not known.program:
        raise UsageError("ALGORITHM is missing; `cryptodse list` shows the choices")
    selection = Selection(settings, known, stored.point if stored else None)
    if not (stored or known.program or CORE_NAME in settings or coupling == "software"):
        _prefer_own_core(selection)
    prefer_own_cpu(settings, known)
    return selection


def with_definitions(known: Registry, config: Path | None, settings: Section) -> Registry:
    """Adds what the config defines. A trace is taken out of the `settings`, and needs no config."""
    recorded = settings.pop(TRACE_KEY, None)
    if config:
        return TopLevel(config, known, {TRACE_KEY: recorded} if recorded else None).registry
    if not recorded:
        return known
    name = Path(recorded.whole or "").stem
    return Registry(known.primitives, program=read_trace_entry(recorded, printable(name), known))


def _definitions(
    config: Path | None, stored: "StoredPoint | None", *, names_an_algorithm: bool
) -> Registry:
    """The config's cores, and its program unless the workload is an algorithm."""
    runs_a_program = not names_an_algorithm and (stored is None or stored.is_of_a_program)
    if stored and not config and stored.results.config and (runs_a_program or stored.has_own_rtl):
        config = stored.config
    known = with_definitions(
        registry.built_in(), config, stored.trace if stored and runs_a_program else {}
    )
    return (
        known if runs_a_program else Registry(known.primitives, known.own, own_cpus=known.own_cpus)
    )


def _prefer_own_core(selection: Selection) -> None:
    """Whoever passes a config means the core in it."""
    name = selection.algorithm.name
    able = [c.label for c in selection.known.own if name in (a.name for a in c.algorithms)]
    if len(able) > 1:
        raise UsageError(
            f"several cores do {name}: add --set {CORE_NAME}=NAME, of {', '.join(map(str, able))}"
        )
    if able:
        selection.settings[CORE_NAME] = from_option(CORE_NAME, str(able[0]), "--config")


def prefer_own_cpu(settings: Section, known: Registry) -> None:
    names = [each.name for each in known.own_cpus]
    if not names or CPU.key in settings:
        return
    if len(names) > 1:
        raise UsageError(
            f"the config has several CPUs: add --set {CPU.key}=NAME, of {', '.join(names)}"
        )
    settings[CPU.key] = from_option(CPU.key, names[0], "--config")


def _stored_point(results: Path | None, point_id: str | None) -> "StoredPoint | None":
    if results is None and point_id is None:
        return None
    if results is None or point_id is None:
        raise UsageError("--from DIR and --point ID go together")
    from cryptodse.cli.stored import StoredPoint  # the results' model is slow to import

    return StoredPoint.read(results, point_id)


def check_waves(waves: Path, input_file: Path | None) -> None:
    if waves.is_dir():
        raise UsageError(f"--waves: {waves} is a folder; name a file, such as {waves / 'run.vcd'}")
    if waves.suffix == ".fst":
        raise UsageError(f"--waves: the format is VCD, so name it {waves.with_suffix('.vcd')}")
    if input_file and waves.resolve() == input_file.resolve():
        raise UsageError(f"--waves: {waves} is the input, which would be overwritten")
    ownership.check_replaceable(waves, ownership.WAVES, "--waves")
    make_writable(waves.parent, "--waves")
