"""Write a trace, and read one back. It is text, with an operation on each line."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from cryptodse.errors import UsageError, suggest
from cryptodse.files import text_of
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import AAD_BYTES, BYTES, IV_BYTES, MAX_PAYLOAD, TAG_BYTES
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.public_key.algorithm import PublicKey
from cryptodse.trace.operations import VERBS, Operation, role_of

FIRST_LINE = "cryptodse trace 1"
MOST_OPERATIONS = 100_000
MOST_FILE_BYTES = 100 * MOST_OPERATIONS


def trace_text(operations: Iterable[Operation]) -> str:
    return "".join(f"{line}\n" for line in (FIRST_LINE, *operations))


def excess_of(operations: list[Operation]) -> str | None:
    """Why they are too many to replay, if they are."""
    if len(operations) > MOST_OPERATIONS:
        return f"it has {len(operations):,} operations, and the limit is {MOST_OPERATIONS:,}"
    total = sum(
        each.bytes + each.aad_bytes + each.iv_bytes + each.output_bytes for each in operations
    )
    if total > MAX_PAYLOAD:
        return f"its operations take {total:,} bytes, and the limit is {MAX_PAYLOAD >> 20} MiB"
    return None


def read_trace(raw: bytes, path: Path, algorithms: Mapping[str, Algorithm]) -> list[Operation]:
    numbered = enumerate(text_of(raw, path).splitlines(), 1)
    lines = [
        (n, words) for n, line in numbered if (words := line.partition("#")[0].lower().split())
    ]
    if not lines or lines[0][1][:2] != FIRST_LINE.split()[:2]:
        raise UsageError(
            f"{path} is no trace, which `cryptodse openssl --record` begins with '{FIRST_LINE}'"
        )
    if lines[0][1] != FIRST_LINE.split():
        raise UsageError(
            f"{path}:{lines[0][0]}: this cryptodse reads only '{FIRST_LINE}'; upgrade it"
        )
    operations, live = [], _Live()
    for number, words in lines[1:]:
        try:
            operations.append(_parsed(words, algorithms))
            live.follow(operations[-1])
        except UsageError as error:
            raise UsageError(f"{path}:{number}: {error}") from None
    if not operations:
        raise UsageError(
            f"{path} has no operation: its command used nothing that a design could do"
        )
    if excess := excess_of(operations):
        raise UsageError(f"{path} is too long to replay: {excess}")
    return operations


def _parsed(words: list[str], algorithms: Mapping[str, Algorithm]) -> Operation:
    verb, name, *settings = *words, *([""] if len(words) == 1 else [])
    if verb not in VERBS:
        raise UsageError(f"'{verb[:40]}' is no operation. {suggest(verb, VERBS)}")
    roles, fields = VERBS[verb]
    able = [key for key, each in algorithms.items() if role_of(each) in roles]
    if name not in able:
        raise UsageError(f"{verb} does not take '{name[:40]}'. {suggest(name, able)}")
    values: dict[str, int] = {}
    for setting in settings:
        field, _, value = setting.partition("=")
        if field not in fields or field in values or not re.fullmatch(r"[0-9]{1,18}", value):
            wanted = ", ".join(f"{each}=NUMBER" for each in fields)
            raise UsageError(f"{verb} takes each of {wanted} at most once, not '{setting[:40]}'")
        values[field] = int(value)
    return Operation(verb, algorithms[name], **values)


class _Live:
    """The contexts and keys of a trace so far, each with the operation that began it."""

    def __init__(self) -> None:
        self._contexts: dict[int, Operation] = {}
        self._keys: dict[int, Operation] = {}

    def follow(self, operation: Operation) -> None:
        verb, fields = operation.verb, VERBS[operation.verb][1]
        if verb in ("load", "keygen"):
            self._begin(self._keys, "key", operation)
        elif "key" in fields:
            self._need(self._keys, "key", operation)
        if verb == "clone":
            self._need(self._contexts, "original", operation)
        if verb.startswith(("begin", "clone")):
            self._begin(self._contexts, "context", operation)
        elif "context" in fields:
            self._need(self._contexts, "context", operation)
        _check_sizes(operation, self._keys.get(operation.key))
        if verb in ("end", "release"):
            del self._contexts[operation.context]
        if verb == "wipe":
            if any(each.key == operation.key for each in self._contexts.values() if each.key):
                raise UsageError(f"key {operation.key} is wiped before its message has ended")
            del self._keys[operation.key]

    def _begin(self, live: dict[int, Operation], field: str, operation: Operation) -> None:
        number = getattr(operation, field)
        if not number or number in live:
            raise UsageError(
                f"{operation.verb} needs a {field}=NUMBER that is not in use, from 1 up"
            )
        live[number] = operation

    def _need(self, live: dict[int, Operation], field: str, operation: Operation) -> None:
        number = getattr(operation, field)
        if number not in live or live[number].algorithm != operation.algorithm:
            raise UsageError(f"{field}={number} names nothing of {operation.algorithm.name} here")


def _check_sizes(operation: Operation, loading: Operation | None) -> None:
    algorithm, verb = operation.algorithm, operation.verb
    if isinstance(algorithm, Hash) and verb in ("hash", "end"):
        if operation.output_bytes != (algorithm.digest_bytes or operation.output_bytes):
            raise UsageError(f"{algorithm.name} has output_bytes={algorithm.digest_bytes}")
    elif isinstance(algorithm, PublicKey):
        if operation.salt_bytes > algorithm.sizes.most_salt:
            raise UsageError(
                f"{algorithm.name} takes {algorithm.sizes.most_salt} bytes of salt at most"
            )
        if verb == "keygen" and verb not in algorithm.actions:
            raise UsageError(f"no design makes keys for {algorithm.name}")
    elif isinstance(algorithm, Keyed) and loading and verb != "wipe":
        rules = algorithm.rules
        if verb.startswith("begin") and rules.iv_limits_length:
            raise UsageError(f"{algorithm.name} takes only whole messages")
        if loading.tag_bytes not in rules.tag_sizes:
            raise UsageError(f"{algorithm.name} takes no tag of {loading.tag_bytes} bytes")
        sizes = {
            BYTES: operation.bytes,
            AAD_BYTES: operation.aad_bytes,
            IV_BYTES: operation.iv_bytes,
        }
        if verb != "load":
            rules.check(algorithm.name, Params().updated(sizes | {TAG_BYTES: loading.tag_bytes}))
