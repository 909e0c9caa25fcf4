"""Each protocol rule fires on a trace that breaks it, and none on a legal one."""

from collections import defaultdict

import pytest

from cryptodse.verify.protocol.obi import ObiChecker
from cryptodse.verify.protocol.stream import StreamChecker
from cryptodse.verify.protocol.xif import XifChecker

PATIENCE = 3
IDLE = {}
OVERDUE = [{"owed": 1}] * (PATIENCE + 2)


class Sample(defaultdict):
    __getattr__ = defaultdict.__getitem__


def broken_rules(checker_class, trace):
    violations = []
    checker = checker_class(violations.append, PATIENCE)
    for signals in trace:
        now = Sample(int, signals)
        if now.rst:
            checker.step_in_reset(now)
        else:
            checker.step(now, owed=bool(now.owed))
    checker.finish()
    return {violation.rule for violation in violations}


def beat(payload, ready):
    return {"valid": 1, "payload": payload, "ready": ready}


def request(gnt=1, **fields):
    return {"req": 1, "gnt": gnt, "be": 0b1111} | fields


RESPONSE = {"rvalid": 1}


def offer(name, ready=1, accept=1, **fields):
    issue = {"issue_valid": 1, "issue_ready": ready, "issue_id": name, "issue_accept": accept}
    register = {"register_valid": 1, "register_ready": ready, "register_id": name}
    return issue | register | {"register_rs_valid": 3, "issue_register_read": 3} | fields


def commit(name):
    return {"commit_valid": 1, "commit_id": name}


def kill(name):
    return commit(name) | {"commit_kill": 1}


def result(name, ready=1, **fields):
    return {"result_valid": 1, "result_id": name, "result_ready": ready} | fields


DONE = [commit(1), result(1)]

BROKEN = {
    StreamChecker: {
        "stream.reset": [{"rst": 1, "valid": 1}],
        "stream.valid-holds": [beat(5, 0), IDLE],
        "stream.payload-holds": [beat(5, 0), beat(6, 1)],
        "stream.independent": [*OVERDUE, {"owed": 1, "ready": 1}, beat(5, 1)],
        "stream.drained": [beat(5, 0)],
    },
    ObiChecker: {
        "OBI R-2": [{"rst": 1, "rvalid": 1}],
        "OBI R-3.1": [request(gnt=0, we=1, wdata=1), request(we=1, wdata=2), RESPONSE],
        "OBI R-5": [request() | RESPONSE, RESPONSE],
        "OBI R-6": [request(), request(), RESPONSE],
        "OBI R-9": [request(addr=2, be=0b0110), RESPONSE],
        "OBI R-26": [*OVERDUE, request(), RESPONSE],
    },
    XifChecker: {
        "XIF H1": [{"rst": 1, "result_valid": 1}],
        "XIF H2": [offer(1), commit(1), *OVERDUE, result(1)],
        "XIF H3": [offer(1, ready=0), offer(1, issue_instr=7), *DONE],
        "XIF H4": [offer(1), commit(1), result(1, ready=0), result(1, result_data=7)],
        "XIF I2": [offer(1), offer(1), *DONE],
        "XIF R1a": [offer(1, register_id=2), *DONE],
        "XIF R1b": [offer(1, ready=0), offer(1, register_rs2=7), *DONE],
        "XIF R1c": [offer(1, register_rs_valid=1), *DONE],
        "XIF C1": [offer(1, accept=0)],
        "XIF C2": [offer(1), offer(2), kill(1), result(2)],
        "XIF C3": [offer(1), kill(1), *DONE],
        "XIF C4": [offer(1), offer(2) | kill(1), commit(2)],
        "XIF S1": [offer(1), *DONE, result(1)],
        "XIF S2": [offer(1), result(1), commit(1)],
        "XIF S3": [offer(1, issue_writeback=1), *DONE],
        "XIF P2": [offer(1) | commit(1) | result(1, ready=0), result(1)],
    },
}

LEGAL = {
    StreamChecker: [{"ready": 1}, *OVERDUE, beat(5, 0), beat(5, 1), beat(6, 1), {"payload": 9}],
    ObiChecker: [
        {"gnt": 1},
        request(gnt=0, wdata=1),
        request(wdata=2),  # wdata is free on a read
        request(addr=2, be=0b1100) | RESPONSE,
        IDLE,
        RESPONSE,
    ],
    XifChecker: [
        offer(13, ready=0),  # withdrawn
        offer(14, ready=0, register_rs_valid=1, register_rs2=9) | commit(14),
        offer(14) | commit(14),
        offer(15, accept=0) | result(14, ready=0),
        offer(1) | result(14),  # ids wrap, and may skip
        offer(2),
        commit(1),  # and 15 with it
        kill(1) | result(1),  # too late for 1, but it kills 2
        commit(9),
    ],
}


@pytest.mark.parametrize(
    ("checker", "rule"), [(checker, rule) for checker in BROKEN for rule in checker.rules]
)
def test_the_rule_fires(checker, rule):
    assert broken_rules(checker, BROKEN[checker][rule]) == {rule}


@pytest.mark.parametrize("checker", LEGAL)
def test_a_legal_trace_breaks_no_rule(checker):
    assert broken_rules(checker, LEGAL[checker]) == set()


@pytest.mark.parametrize(
    "trace",
    [
        [offer(1), commit(1)],
        [offer(1), kill(1), result(1)],
        [offer(1, accept=0), commit(1) | result(1)],
    ],
    ids=["missing", "for a killed instruction", "for a rejected instruction"],
)
def test_every_wrong_count_of_results_is_seen(trace):
    assert broken_rules(XifChecker, trace) == {"XIF S1"}
