"""Batches: the queue of descriptors, several cores behind it, and the calls that use them."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import cryptodse
from cryptodse.errors import UsageError
from cryptodse.interfaces.calls import Buffer, Exercise, Status
from cryptodse.interfaces.params import Params
from cryptodse.kinds.keyed.script import Script
from cryptodse.verify.checks import checks_of
from tb.designs import ALL_AES, ALL_CHACHA, point, subject
from tb.runs import ROUGH, errors, full

MODES = ("aes-128-gcm", "aes-128-ccm", "aes-128-cbc")
HELD = f"core.algorithms={','.join(MODES)}"
OTHER_MODES = ("aes-192-ecb", "aes-256-ctr", "aes-256-xts", "aes-128-cmac")
CHACHA = ("chacha20-poly1305", "chacha20", "poly1305")
TWO = f"{HELD} core.instances=2"
NOWHERE = 0x3000_0000


def short(value):
    if isinstance(value, tuple):
        return value[0]
    return value.replace(HELD, "").replace(ALL_AES, "").replace(ALL_CHACHA, "")


def batch_exercises(chosen):
    exercises = chosen.algorithm.exercises(random.Random(0), chosen.params)
    return [each for each in exercises if "batch" in each.name or each.name == "keys in turn"]


@pytest.mark.parametrize(
    ("algorithms", "design"),
    [
        (MODES, f"dma {TWO}"),
        full(MODES, f"dma {TWO} dma.completion=interrupt"),
        full(MODES, f"rocc {HELD} core.queue=true"),
        full(MODES, f"mailbox {TWO}"),
        full(MODES, f"dma {HELD} core.instances=4 system.bus_bits=128 system.bus=axi"),
        full(MODES, f"rocc {TWO} system.cpu=cva6"),
        full(MODES, f"mailbox {HELD} core.queue=true system.cpu=cva6"),
        full(MODES, f"dma {TWO} system.cpu=vexriscv dma.completion=interrupt"),
        full(OTHER_MODES, f"dma {ALL_AES} core.instances=2"),
        full(CHACHA, f"dma {ALL_CHACHA} core.instances=2"),
    ],
    ids=short,
)
def test_the_api_under_stalls_and_interrupts(run, algorithms, design):
    points = [point(name, *design.split()) for name in algorithms]
    exercises = [exercise for each in points for exercise in batch_exercises(each)]
    assert len(exercises) >= 7 * len(algorithms)
    assert errors(run(points[0], exercises, ROUGH)) == []


@pytest.mark.parametrize("design", [f"dma {TWO}", full(f"rocc {HELD} core.queue=true")], ids=short)
@pytest.mark.parametrize("place", [0, 3, 5])
def test_a_bus_error_fails_the_batch_and_the_next_one_works(run, design, place):
    chosen = point(MODES[0], *design.split(), "workload.messages=6", "workload.direction=decrypt")
    algorithm = chosen.algorithm
    first = algorithm.request(chosen.workload, random.Random(0))
    requests = [replace(first, following=()), *first.following]
    script = Script(algorithm.symbol, algorithm.rules)
    key = script.load(first)
    script.call("wait", script.submit(key, requests), returns=Status.ERROR_ENGINE)
    script.wait(script.submit(key, requests), requests)

    load, submit, *rest = (sequence := script.call_sequence()).calls
    batch, _, direction, messages, count = submit.arguments
    records = [[*each] for each in messages.records]
    records[place][0] = NOWHERE  # its IV
    faulty = Buffer("messages", 0, c_type=messages.c_type, records=tuple(map(tuple, records)))
    submit = replace(submit, arguments=(batch, key, direction, faulty, count))
    plain = algorithm.reference(first)
    sequence = replace(sequence, calls=(load, submit, *rest))
    assert errors(run(chosen, [Exercise("", sequence, bytes(len(plain)) + plain)], ROUGH)) == []


def cycles_of(run, algorithm, design, size, count, *, queued):
    chosen = point(algorithm, *design.split())
    sizes = {"workload.bytes": size, "workload.messages": count, "workload.aad_bytes": 13}
    workload = Params({**chosen.workload, **sizes})
    request = chosen.algorithm.request(workload, random.Random(0))
    calls = chosen.algorithm.batch_sequence if queued else chosen.algorithm.call_sequence
    (outcome,) = run(chosen, [Exercise("", calls(request), chosen.algorithm.reference(request))])
    assert errors([outcome]) == []
    return outcome.cycles


@pytest.mark.full
@pytest.mark.parametrize(
    ("algorithm", "alone", "queued"),
    [(MODES[0], 15_656, 7_759), (MODES[1], 26_856, 12_317), (MODES[2], 10_600, 5_253)],
)
def test_a_queue_halves_the_cycles_of_short_messages(run, algorithm, alone, queued):
    assert cycles_of(run, algorithm, f"dma {HELD}", 64, 64, queued=False) == alone
    assert cycles_of(run, algorithm, f"dma {HELD} core.queue=true", 64, 64, queued=True) == queued
    assert queued <= alone / 2


@pytest.mark.full
def test_four_instances_on_ccm(run):
    wide = f"dma {HELD} system.bus_bits=128"
    one = cycles_of(run, MODES[1], f"{wide} core.queue=true", 2048, 64, queued=True)
    four = cycles_of(run, MODES[1], f"{wide} core.instances=4", 2048, 64, queued=True)
    assert (one, four) == (193_274, 49_398)
    assert one / four >= 3.4


@pytest.mark.full
@pytest.mark.parametrize("design", [f"dma {TWO}", f"rocc {HELD} core.queue=true"], ids=short)
def test_single_commands_pass_the_kits_benches(cache, tmp_path, design):
    chosen = subject(MODES[0], *design.split())
    checks = [each for name in ("directed", "faults") for each in checks_of(chosen, name)]
    findings = [finding for each in checks for finding in each.run(cache, tmp_path)]
    assert [finding.problems for finding in findings] == [[], []]


PROGRAM = r"""
#include <string.h>
#include "cdse_aes.h"
#include "cdse_program.h"

int main(void)
{
    static uint8_t secret[16], text[8][1024 + 16];
    static cdse_key key;
    static cdse_message messages[8];
    cdse_batch batch;
    cdse_key_load(&key, &cdse_aes_128_gcm, secret, 16, 16);
    for (int n = 0; n < 8; n++)
        messages[n] = (cdse_message){secret, 12, NULL, 0, text[n], 1024, text[n]};
    if (cdse_submit(&batch, &key, CDSE_ENCRYPT, messages, 8))
        return 1;
    if (cdse_wait(&batch))
        return 2;

    text[2][7] ^= 1;
    messages[5].iv_bytes = 0;
    cdse_submit(&batch, &key, CDSE_DECRYPT, messages, 8);
    while (!cdse_is_done(&batch)) {
    }
    int8_t statuses[9] = {cdse_wait(&batch)};
    for (int n = 0; n < 8; n++)
        statuses[1 + n] = messages[n].status;
    cdse_output(statuses, sizeof statuses);
    return 0;
}
"""


def test_a_program_goes_on_while_the_engine_works_and_learns_each_status(cli):
    tag, length = Status.ERROR_TAG & 0xFF, Status.ERROR_LENGTH & 0xFF
    statuses = bytes([tag, 0, 0, tag, 0, 0, length, 0, 0])
    Path("main.c").write_text(PROGRAM)
    Path("c.yaml").write_text(
        "workload: {program: {sources: [main.c], "
        f"expected: {statuses.hex()}}}}}\n"
        f"designs: [{{coupling: dma, core: {{instances: 2, algorithms: [{', '.join(MODES)}]}}}}]\n"
        "synthesis: {target: none}\n"
    )
    assert cli("sweep", "c.yaml", "--out=out").status == 0
    software, engine = cryptodse.load_results("out").points
    assert software.metrics.cpu_free_percent is None
    # The first batch is waited for. During the second, the program keeps itself busy.
    assert 20 < engine.metrics.cpu_free_percent < 50


def test_a_sweep_uses_the_queue_and_gives_the_share_in_which_the_cpu_is_free(cli):
    workload = "algorithm=aes-128-ccm", "bytes=512", "messages=70"
    keys = (*(f"workload.{each}" for each in workload), "coupling=dma", *TWO.split())
    options = (f"--set={each}" for each in (*keys, "synthesis.target=none"))
    finished = cli("sweep", *options, "--out=out")
    assert (finished.status, "free %" in finished.out) == (0, True)
    _, engine = (each.metrics for each in cryptodse.load_results("out").points)
    assert engine.cycles_per_byte < 1  # one core takes 1.4 at the least
    assert 80 < engine.limit_percent < 100
    assert 50 < engine.cpu_free_percent < 80


@pytest.mark.parametrize(
    ("algorithm", "design", "reason"),
    [
        (MODES[0], "dma core.queue=true system.os.copy=true", "the caller's own buffers"),
        (MODES[2], "rocc core.instances=2 rocc.command=block", "takes whole messages"),
    ],
)
def test_what_a_queue_cannot_do_is_refused(algorithm, design, reason):
    with pytest.raises(UsageError, match=reason):
        point(algorithm, *design.split())
