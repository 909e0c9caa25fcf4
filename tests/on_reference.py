"""Test a reader of vector files with no simulation, on the algorithm's Python reference."""

from collections import Counter
from dataclasses import dataclass, field

from Crypto.Cipher import AES

from cryptodse import registry
from cryptodse.vectors.cases import Skipped, Vector
from cryptodse.vectors.files import read_cases
from cryptodse.verify.known_answers import problem_with

ALGORITHMS = {name: found[1] for name, found in registry.built_in().algorithms.items()}


@dataclass
class Tally:
    passed: int = 0
    failed: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)


def on_reference(name, path, expected=None):
    algorithm, tally = ALGORITHMS[name], Tally()
    for case in read_cases(algorithm, path, expected):
        if isinstance(case, Skipped):
            tally.skipped[case.reason] += 1
        elif _fails(algorithm, case):
            tally.failed.append(str(case.record))
        else:
            tally.passed += 1
    return tally


def _fails(algorithm, case):
    if isinstance(case, Vector):
        if bool(algorithm.rejection(case.request)) != getattr(case.request, "forged", False):
            return True
        return problem_with(case, algorithm.reference(case.request))
    chain = case.chain()
    try:
        request = next(chain)
        while True:
            request = chain.send(algorithm.reference(request))
    except StopIteration as end:
        return problem_with(case, end.value)


def aes_checkpoint(key, block, *, decrypt, iv=None):
    """AES's Monte Carlo test as NIST writes it, on one cipher object that does its own chaining."""
    cipher = AES.new(key, AES.MODE_CBC, iv=iv) if iv else AES.new(key, AES.MODE_ECB)
    step = cipher.decrypt if decrypt else cipher.encrypt
    outputs = []
    for j in range(1000):
        outputs.append(step(block))
        if not iv:
            block = outputs[j]
        elif j == 0:
            block = iv
        else:
            block = outputs[j - 1]
    return outputs[-1]
