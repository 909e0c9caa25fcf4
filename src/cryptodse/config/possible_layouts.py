"""The layouts of an entry of `designs`: its algorithms, engines, couplings, cores and CPUs."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from cryptodse.config import keys
from cryptodse.config.document import Section
from cryptodse.couplings.software import Software
from cryptodse.cpus.choice import CPUS, cpu_key
from cryptodse.cpus.cpu import Cpu
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.system import LINUX, OS_KERNEL
from cryptodse.interfaces.workload import BUILD, OWN_BUILD
from cryptodse.linux.rules import obstacle
from cryptodse.points.layout import CORE_NAME, Layout, Slot
from cryptodse.registry import Registry
from cryptodse.user.program import Program

# The values of a parameter that may be spelt in several ways.
Values = Callable[[Parameter, Sequence[str]], Sequence[Any]]


@dataclass(frozen=True)
class Impossible:
    """A layout that cannot exist. `named` tells it from others with the same reason."""

    key: str
    reason: str
    named: tuple[str, ...] = ()


class PossibleLayouts:
    """Lists them for one entry after another, with the reason for each that cannot exist."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._algorithm, self._coupling = keys.algorithm_key(registry), keys.coupling_key(registry)
        self._core_name = keys.core_name_key(registry)
        self._cpu = cpu_key(registry.cpus.values())
        # So that each works out its keys once.
        self._layout, self._on_cpu = cache(_layout), cache(_on_cpu)
        self._under_linux = cache(_under_linux)

    def of(self, section: Section, values: Values) -> Iterator[Layout | Impossible]:
        cpus, kernels = (values(each, [each.key]) for each in (self._cpu, OS_KERNEL))
        for name, kernel in itertools.product(cpus, kernels):
            for layout in self._on_any_cpu(section, values):
                on_cpu = self._on_cpu(layout, self._registry.cpus[name])
                yield self._under_linux(on_cpu) if kernel == LINUX else on_cpu

    def _on_any_cpu(self, section: Section, values: Values) -> Iterator[Layout | Impossible]:
        registry = self._registry
        listed = {key.split(".")[1] for key in section if key.startswith("engines.")}
        if (program := registry.program) and program.own_build:
            builds = values(BUILD, [BUILD.key])
            workloads = [program.own_build if each == OWN_BUILD else program for each in builds]
        elif program:
            workloads = [program]
        else:
            names = values(self._algorithm, [self._algorithm.key])
            workloads = [registry.algorithms[name][1] for name in names]
        for workload in workloads:
            if isinstance(workload, Program) and not workload.uses:
                yield from self._without_engines(workload, sorted(listed), values)
                continue
            names = workload.uses if isinstance(workload, Program) else [workload.name]
            helpers = () if isinstance(workload, Program) else workload.helpers
            choices = []
            for family in registry.families:
                uses = tuple(
                    a for p, a in map(registry.algorithms.__getitem__, names) if p.name == family
                )
                if uses or family in listed:
                    slots = self._slots(family, uses, section, values, bool(listed))
                    helped = [
                        name for name in helpers if registry.algorithms[name][0].name == family
                    ]
                    choices.append([_helping(slot, helped) for slot in slots])
            for slots in itertools.product(*choices):
                yield self._layout(workload, slots)

    def _without_engines(
        self, program: Program, families: Sequence[str], values: Values
    ) -> Iterator[Layout | Impossible]:
        """No engine can help a program that never calls the API."""
        key = replace(self._coupling, default=Software.name)
        reason = (
            "the program names no algorithm of the API, such as cdse_sha_256; list any that it "
            f"uses in workload.program.algorithms{program.advice_on_hiding}"
        )
        by_family = [[f"engines.{family}.coupling", key.key] for family in families]
        for spellings in by_family or [[key.key]]:
            for name in values(key, spellings):
                if name == Software.name:
                    yield self._layout(program, ())
                else:
                    yield Impossible(key.key, reason, (name,))

    def _slots(
        self,
        family: str,
        uses: tuple[Algorithm, ...],
        section: Section,
        values: Values,
        lists_engines: bool,
    ) -> Iterator[Slot | Impossible]:
        def spellings(key: str) -> list[str]:
            """A bare key is only for the engines that the workload uses."""
            prefixed = f"engines.{family}.{key}"
            return [prefixed, key] if uses else [prefixed]

        registry, cores = self._registry, self._registry.cores_of(family)
        usual = registry.families[family]
        coupling_key = replace(self._coupling, default=Software.name if lists_engines else None)
        for coupling in map(
            registry.couplings.__getitem__, values(coupling_key, spellings("coupling"))
        ):
            name_key = replace(self._core_name, default=next(iter(cores)))
            names = values(name_key, spellings(CORE_NAME)) if coupling.has_hardware else [None]
            for name in names:
                core = cores.get(name) if name else usual
                held = [each.name for each in core.algorithms] if core else []
                lacking = [each.name for each in uses if each.runs_on not in held]
                if core is None or lacking:
                    reason = f"{name} cannot do {(lacking or [family])[0]}"
                    yield Impossible(CORE_NAME, reason, (coupling.name,))
                elif attached := core.coupled(coupling):
                    own = tuple(
                        each for each in core.algorithms if each.name in (u.name for u in uses)
                    )
                    built_on_those = tuple(
                        each for each in uses if each.runs_on != each.name and each not in own
                    )
                    yield Slot(usual, core, attached, own + built_on_those)
                else:
                    yield Impossible(
                        "coupling", f"{core.label} cannot be attached as {coupling.name}"
                    )


def _helping(slot: Slot | Impossible, names: Sequence[str]) -> Slot | Impossible:
    if isinstance(slot, Impossible):
        return slot
    helps = tuple(each for each in slot.primitive.algorithms if each.name in names)
    if len(helps) < len(names):
        reason = f"{slot.primitive.label} cannot do {' and '.join(names)}"
        return Impossible(CORE_NAME, reason, (slot.coupling.name,))
    return replace(slot, helps=helps)


def _layout(
    workload: Algorithm | Program, slots: tuple[Slot | Impossible, ...]
) -> Layout | Impossible:
    named = (
        workload.name,
        *(s.reason if isinstance(s, Impossible) else s.coupling.name for s in slots),
    )
    for slot in slots:
        if isinstance(slot, Impossible):
            return replace(slot, named=slot.named + named)
    kept = [s for s in slots if isinstance(s, Slot) and (s.uses or s.coupling.has_hardware)]
    if sum(slot.coupling.has_guest for slot in kept) > 1:
        return Impossible("coupling", "a design can have only one mailbox", named)
    if len(kept) > 1:
        kept = [replace(slot, prefix=f"engines.{slot.primitive.name}.") for slot in kept]
    return Layout(workload, tuple(kept), keys.SYNTHESIS)


def _on_cpu(layout: Layout | Impossible, cpu: Cpu) -> Layout | Impossible:
    if isinstance(layout, Impossible):
        return replace(layout, named=(*layout.named, cpu.name))
    for slot in layout.slots:
        if reason := cpu.refusal(slot.coupling):
            return Impossible("coupling", reason, (*layout.fixed.values(), cpu.name))
    return replace(layout, cpu=cpu)


def _under_linux(layout: Layout | Impossible) -> Layout | Impossible:
    if isinstance(layout, Impossible):
        return replace(layout, named=(*layout.named, LINUX))
    named = (*layout.fixed.values(), LINUX)
    if not layout.cpu.runs_linux:
        able = ", ".join(each.name for each in CPUS if each.runs_linux)
        reason = f"{layout.cpu.title} cannot run Linux; set system.cpu to {able}"
        return Impossible(OS_KERNEL.key, reason, named)
    for slot in layout.slots:
        if reason := obstacle(slot.primitive, slot.coupling, slot.uses):
            return Impossible("coupling", reason, named)
    return replace(layout, runs_linux=True)
