"""Read the vector sets in NIST's ACVP JSON, and join a prompt with its expected results.

A vector set is for one algorithm. It holds test groups, which hold tests. A prompt has the
inputs and the expected results have the answers, under the same tgId and tcId.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cryptodse.errors import UsageError
from cryptodse.interfaces.workload import MAX_PAYLOAD
from cryptodse.vectors.acvp_test import AcvpTest
from cryptodse.vectors.cases import NOT_WHOLE_BYTES, Case, Skipped, VectorReader

JsonObject = dict[str, Any]

_LENGTHS_IN_BITS = (
    *("len", "outLen", "msgLen", "macLen", "keyLen"),
    *("payloadLen", "dataUnitLen", "ivLen", "aadLen", "tagLen"),
)
_PROMPT_HINT = ". A prompt has no answers: name its expected results with --expected"


class AcvpFile:
    """One vector set, or a list of them among objects such as `{"acvVersion": ...}`."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        try:
            document = json.loads(text)
        except json.JSONDecodeError as error:
            raise UsageError(
                f"{path}:{error.lineno}:{error.colno}: not JSON: {error.msg}"
            ) from None
        except (RecursionError, ValueError):
            raise UsageError(
                f"{path}: the JSON is nested too deeply, or has a huge number"
            ) from None
        parts = document if isinstance(document, list) else [document]
        self.sets = [part for part in parts if isinstance(part, dict) and "testGroups" in part]
        if not self.sets:
            raise UsageError(f"{path} is not an ACVP vector set: it has no testGroups")

    def tests(self, vector_set: JsonObject) -> dict[str, JsonObject]:
        """Each test's fields over its group's, by a label such as `tgId 1, tcId 5`."""
        tests: dict[str, JsonObject] = {}
        for group in self._members(vector_set, "testGroups", "tgId"):
            shared = {name: value for name, value in group.items() if name != "tests"}
            for test in self._members(group, "tests", "tcId"):
                label = f"tgId {group['tgId']}, tcId {test['tcId']}"
                if label in tests:
                    raise UsageError(f"{self.path}: {label} comes twice")
                tests[label] = shared | test
        return tests

    def _members(self, parent: JsonObject, name: str, id_name: str) -> list[JsonObject]:
        place = f"{self.path}: tgId {parent['tgId']}" if name == "tests" else self.path
        members = parent.get(name)
        if not isinstance(members, list):
            raise UsageError(f"{place}: {name} must be a list")
        for index, member in enumerate(members):
            if not isinstance(member, dict) or not isinstance(member.get(id_name), int):
                raise UsageError(f"{place}: {name}[{index}] has no number as its {id_name}")
        return members


def acvp_cases(
    algorithm: VectorReader, file: AcvpFile, expected: AcvpFile | None
) -> Iterator[Case]:
    """Without `expected`, the `file` must have the answers too."""
    for vector_set in _sets_for(algorithm, file):
        tests = file.tests(vector_set)
        if tests and not any("testType" in fields for fields in tests.values()):
            raise UsageError(
                f"{file.path} has no testType, so it seems to hold answers alone: "
                "name the prompt with --vectors, and this file with --expected"
            )
        if expected:
            tests = _with_answers(tests, vector_set, file.path, expected)
        which = f"vsId {vector_set.get('vsId')}, " if len(file.sets) > 1 else ""
        for label, fields in tests.items():
            test = AcvpTest(
                f"{file.path}: {which}{label}", fields, "" if expected else _PROMPT_HINT
            )
            if reason := _reason_to_skip(test):
                yield Skipped(test, reason)
            else:
                yield from algorithm.acvp_cases(test)


def _sets_for(algorithm: VectorReader, file: AcvpFile) -> list[JsonObject]:
    """The name decides, since the fields cannot tell two hashes of one digest length apart."""
    names = [str(each.get("algorithm", "an unnamed algorithm"))[:40] for each in file.sets]
    wanted = algorithm.acvp_name
    found = [each for each, name in zip(file.sets, names, strict=True) if name.upper() == wanted]
    if not found:
        needs = f"needs vectors for {wanted}" if wanted else "has no ACVP vectors"
        listed = ", ".join(dict.fromkeys(names))
        raise UsageError(f"{file.path} is for {listed}, but {algorithm.name} {needs}")
    return found


def _with_answers(
    tests: dict[str, JsonObject], vector_set: JsonObject, prompt: Path, expected: AcvpFile
) -> dict[str, JsonObject]:
    refusal = f"{expected.path} does not answer {prompt}"
    # NIST's own samples all have the vsId 0, so that alone does not identify a set.
    identity = {n: vector_set[n] for n in ("vsId", "algorithm", "revision") if n in vector_set}
    matching = [each for each in expected.sets if not _conflict(identity, each)]
    if not matching:
        first = expected.sets[0]
        name = _conflict(identity, first)
        raise UsageError(f"{refusal}: its {name} is {first[name]}, not {identity[name]}")
    answers = expected.tests(matching[0])
    for label, fields in tests.items():
        if label not in answers:
            raise UsageError(f"{refusal}: it has no {label}")
        if name := _conflict(fields, answers[label]):
            raise UsageError(f"{refusal}: they differ in the {name} of {label}")
    return {label: answers[label] | fields for label, fields in tests.items()}


def _conflict(one: JsonObject, other: JsonObject) -> str:
    """The name of a field that both have with different values, or "". Hex is in either case."""
    for name, value in one.items():
        if name in other and str(value).lower() != str(other[name]).lower():
            return name
    return ""


def _reason_to_skip(test: AcvpTest) -> str | None:
    if test.text("testType") == "LDT":
        return f"a large data test (LDT), past the limit of {MAX_PAYLOAD >> 20} MiB"
    if any(test.number(name) % 8 for name in _LENGTHS_IN_BITS if name in test):
        return NOT_WHOLE_BYTES
    return None
