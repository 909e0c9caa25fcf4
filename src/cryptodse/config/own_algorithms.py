"""Read what a user's core computes: built-in algorithms, or one of its own with a reference."""

import re

from cryptodse.config.document import ConfigEntry
from cryptodse.config.fields import Fields, integer, word
from cryptodse.config.values import axis
from cryptodse.errors import suggest
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.params import Parameter
from cryptodse.kinds.function.algorithm import MOST_OPERANDS, RESULT, Operand
from cryptodse.kinds.keyed.rules import Rules
from cryptodse.registry import Registry, kinds
from cryptodse.user.algorithms import OwnAead, OwnFunction, OwnHash, OwnMac, Timing
from cryptodse.user.python_code import BytesFunction, PythonCode

NAME = r"[a-z][a-z0-9]*([-_][a-z0-9]+)*"
_NAME_RULE = "lower-case letters and digits, joined by - or _"
_SIZES = range(1, 1 << 16)
_KEY_SIZES = range(1, 129)  # what a key handle keeps for a core
_AEAD_TAG_SIZES = range(4, 17)


def read_algorithms(fields: Fields, known: Registry) -> tuple[str, list[Algorithm]]:
    """The core's family, and built-in algorithms of that family or else one of its own."""
    given = fields.need("algorithm", "what the core computes")
    if reference := fields.get("reference"):
        name = new_name(given, known)
        read = _READERS[fields.choice("algorithm_kind", *_READERS)]
        return c_name(name), [read(name, fields.code(reference), fields)]
    names = axis(Parameter(key="", help="", choices=(*known.algorithms,)), given)
    found = [known.algorithms[str(name)] for name in names]
    if len({family.name for family, _ in found}) > 1:
        raise given.error("a core's algorithms must be of one family")
    return found[0][0].name, [algorithm for _, algorithm in found]


def new_name(given: ConfigEntry, known: Registry) -> str:
    name = word(given, NAME, _NAME_RULE)
    if name in known.algorithms or c_name(name) in known.families:
        raise given.error(f"'{name}' is built in, and has its own reference; choose another name")
    symbol = f"cdse_{c_name(name)}"
    if any(re.search(rf"\b{symbol}\b", kind.declarations()) for kind in kinds()):
        raise given.error(f"{symbol} is part of the C API; choose another name")
    return name


def _timing(fields: Fields) -> Timing:
    return Timing(
        fields.integer("call_cycles", range(10**10), default=0),
        fields.choice("time_varies", False, True),
    )


def _hash(name: str, reference: PythonCode, fields: Fields) -> OwnHash:
    size = fields.integer(
        "digest_bytes", _SIZES, what="the length of the output; or give another algorithm_kind"
    )
    block = fields.integer("block_bytes", range(8, 1 << 16), default=64)
    return OwnHash(name, block, size, BytesFunction(reference, size), timing=_timing(fields))


def _key_bytes(fields: Fields) -> int:
    return fields.integer("key_bytes", _KEY_SIZES, what="the length of the key")


def _keyed_block_bytes(fields: Fields) -> int:
    return fields.integer("block_bytes", range(8, 1 << 12), default=16)


def _aead(name: str, reference: PythonCode, fields: Fields) -> OwnAead:
    key_bytes = _key_bytes(fields)
    iv_bytes = fields.integer("iv_bytes", range(1, 257), what="the length of the nonce")
    tag_bytes = fields.integer("tag_bytes", _AEAD_TAG_SIZES, default=16)
    rules = Rules(
        kind="aead",
        key_bytes=key_bytes,
        iv_sizes=range(iv_bytes, iv_bytes + 1),
        tag_sizes=(tag_bytes,),
    )
    inverse = fields.code(fields.need("decrypt_reference", "the function that opens a message"))
    block = _keyed_block_bytes(fields)
    return OwnAead(name, rules, block, reference, inverse, timing=_timing(fields))


def _mac(name: str, reference: PythonCode, fields: Fields) -> OwnMac:
    key_bytes = _key_bytes(fields)
    size = fields.integer("tag_bytes", range(1, 257), what="the length of the output")
    rules = Rules(kind="mac", key_bytes=key_bytes, mac_bytes=size)
    block = _keyed_block_bytes(fields)
    return OwnMac(name, rules, block, BytesFunction(reference, size), timing=_timing(fields))


def _function(name: str, reference: PythonCode, fields: Fields) -> OwnFunction:
    listed = fields.under("operands")
    if not listed:
        raise fields.need("operands", "the bytes of each, as in {a: 32, b: 32}").error(
            "must be `name: bytes` lines"
        )
    for place, (operand, given) in enumerate(listed.items()):
        if not re.fullmatch(NAME, operand) or operand in (RESULT, "count"):
            raise given.error(f"an operand's name is {_NAME_RULE}, and not {RESULT} or count")
        if place >= MOST_OPERANDS:
            raise given.error(f"a function has at most {MOST_OPERANDS} operands; join some")
    public = set[str]()
    if given := fields.get("public"):
        public = {each.text for each in given.values}
        for unknown in (each for each in given.values if each.text not in listed):
            hint = suggest(unknown.text, listed)
            raise given.error(f"'{unknown.text}' is no operand. {hint}", unknown)
    operands = tuple(
        Operand(operand, integer(given, _SIZES), operand in public)
        for operand, given in listed.items()
    )
    size = fields.integer("result_bytes", _SIZES, what="the length of the result")
    legaliser = fields.get("make_legal")
    return OwnFunction(
        name,
        operands,
        size,
        BytesFunction(reference, size),
        fields.code(legaliser) if legaliser else None,
        timing=_timing(fields),
    )


_READERS = {"hash": _hash, "aead": _aead, "mac": _mac, "function": _function}
