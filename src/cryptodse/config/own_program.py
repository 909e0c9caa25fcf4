"""Read a config's `workload.program`."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from cryptodse.config.document import ConfigEntry, Section
from cryptodse.config.fields import Fields, word
from cryptodse.config.values import axis, single
from cryptodse.files import from_hex
from cryptodse.interfaces.params import Parameter
from cryptodse.registry import Registry
from cryptodse.user.glue import GLUE, STAND_INS, Glue
from cryptodse.user.program import STACK, Expected, Program
from cryptodse.user.source_tree import C
from cryptodse.user.uses import ProgramText

PREFIX = "workload.program."
BASELINE_PREFIX = "baseline.program."


def read_program(section: Section, baseline: Section, name: str, known: Registry) -> Program:
    """`baseline` has the keys under `baseline.program`, in which the user's own build differs."""
    program = _read(Fields(section, PREFIX), name, known, (STAND_INS,))
    if not baseline:
        return program
    # With our glue it would be our software under their name.
    inherited = {
        key.replace(PREFIX, BASELINE_PREFIX, 1): given
        for key, given in section.items()
        if key.startswith(PREFIX) and key.removeprefix(PREFIX) not in ("glue", "algorithms")
    }
    own_build = _read(Fields(inherited | baseline, BASELINE_PREFIX), name, known, ())
    return replace(program, own_build=replace(own_build, is_own_build=True))


def _read(fields: Fields, name: str, known: Registry, stand_ins: tuple[Glue, ...]) -> Program:
    glue = [GLUE[name] for name in _names(fields.get("glue"), [*GLUE, "none"]) if name != "none"]
    tree = fields.tree("sources", C, "its C files", {n for each in glue for n in each.replaced})
    text = ProgramText(tree, glue)
    listed, signs = _names(fields.get("algorithms"), known.algorithms), text.signs(stand_ins)
    named = text.named(algorithm for _, algorithm in known.algorithms.values())
    certain = {*named, *(s.algorithm for s in signs if not s.pattern)}
    guessed = set() if listed else {sign.algorithm for sign in signs} - certain
    uses = [name for name in known.algorithms if name in certain | guessed] + listed
    uses += [helper for name in uses for helper in known.algorithms[name][1].helpers]
    families = {known.algorithms[name][0].name for name in uses}
    for each in glue:
        if each.hooks and not each.hooks_for(uses):
            raise fields.need("glue", "its libraries").error(
                f"{each.name} takes over only what `algorithms` lists, and that has "
                "none for it: give those that the program uses, such as [sha-256, aes-128-gcm]"
            )
    expected = _expected(fields)
    entry, stack = fields.get("entry"), fields.get(STACK.key)
    stack_bytes = single(STACK, stack) if stack else STACK.default
    assert isinstance(stack_bytes, int)
    defines = fields.defines()
    fields.finish()
    entry_name = word(entry) if entry else "main"
    return Program(
        name,
        tree,
        defines,
        entry_name,
        stack_bytes,
        tuple(expected),
        (*dict.fromkeys(uses),),
        fields.fingerprint("expected"),
        tuple(glue),
        stand_ins,
        tuple(sorted(guessed)),
        tuple(text.hiding(stand_ins)),
        tuple(each for each in known.families.values() if each.name in families),
    )


def _expected(fields: Fields) -> list[Expected]:
    if given := fields.get("expected"):
        outputs = (from_hex(value.text, value.place) for value in given.values)
        return [Expected(hashlib.sha256(output).hexdigest(), output) for output in outputs]
    if given := fields.get("expected_sha256"):
        texts = (replace(given, values=(value,)) for value in given.values)
        return [Expected(word(each, "[0-9a-fA-F]{64}", "64 hex digits").lower()) for each in texts]
    return []


def _names(given: ConfigEntry | None, choices: Iterable[str]) -> list[str]:
    if given is None:
        return []
    return [*map(str, axis(Parameter(key="", help="", choices=(*choices,)), given))]
