"""Read a config's `workload.program`."""

import hashlib
from dataclasses import replace

from cryptodse.config.document import Section
from cryptodse.config.fields import Fields, word
from cryptodse.config.values import axis, single
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.request import from_hex
from cryptodse.own.program import STACK, Application, algorithms_named_in
from cryptodse.own.source_tree import C
from cryptodse.registry import Registry

PREFIX = "workload.program."


def read_program(section: Section, name: str, known: Registry) -> Application:
    fields = Fields(section, PREFIX)
    tree = fields.tree("sources", C, "its C files")
    uses = algorithms_named_in(tree, known.algorithms)
    if more := fields.get("algorithms"):
        uses += map(str, axis(Parameter(key="", help="", choices=(*known.algorithms,)), more))
    if not uses:
        raise section[f"{PREFIX}sources"].error(
            "names no algorithm of the API, such as cdse_sha_256"
        )
    expected = []
    if outputs := fields.get("expected"):
        expected = [hashlib.sha256(from_hex(v.text, v.place)).hexdigest() for v in outputs.values]
    elif digests := fields.get("expected_sha256"):
        texts = (replace(digests, values=(value,)) for value in digests.values)
        expected = [word(each, "[0-9a-fA-F]{64}", "64 hex digits").lower() for each in texts]
    entry, stack = fields.get("entry"), fields.get(STACK.key)
    stack_bytes = single(STACK, stack) if stack else STACK.default
    assert isinstance(stack_bytes, int)
    defines = fields.defines()
    fields.finish()
    entry_name = word(entry) if entry else "main"
    return Application(
        name,
        tree,
        defines,
        entry_name,
        stack_bytes,
        tuple(expected),
        (*dict.fromkeys(uses),),
        fields.fingerprint("expected"),
    )
