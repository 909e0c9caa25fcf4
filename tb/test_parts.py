"""Messages in parts, beyond what `verify` tries: long ones, their cost, and the mailbox's room."""

import random
from dataclasses import dataclass, replace

import pytest

from cryptodse.firmware.compile import Compile
from cryptodse.interfaces.calls import Status
from cryptodse.interfaces.memory_map import GUEST_BASE
from cryptodse.interfaces.params import Params
from cryptodse.kinds.keyed.parts import PartsScript
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.primitives.aes.primitive import AesPrimitive
from tb.designs import ALL_AES, point, three_engines
from tb.runs import ROUGH, errors, full


def request_of(chosen, size, aad_bytes=13, algorithm=None):
    sizes = {"bytes": size, "aad_bytes": aad_bytes, "iv_bytes": 12, "tag_bytes": 16}
    workload = Params({f"workload.{key}": value for key, value in sizes.items()})
    return (algorithm or chosen.algorithm).request(workload, random.Random(size))


@pytest.mark.parametrize(
    "design",
    [
        "aes-128-gcm dma",
        full("aes-128-ccm dma"),
        full("aes-256-gcm rocc system.bus_bits=128"),
        full("aes-128-gcm mmio core.datapath_bits=32 core.ghash_digit_bits=1"),
    ],
)
def test_a_core_with_only_that_mode(run, design):
    """It has no command that sets GCM's counter. Past 4 KiB the driver gets there another way."""
    chosen, rng = point(*design.split()), random.Random(design)
    exercises = chosen.algorithm.exercises(rng, chosen.params)
    script, request = PartsScript(chosen.algorithm, rng), request_of(chosen, 4500, 300)
    key = script.load(request)
    for each in (request, chosen.algorithm.inverse(request)):
        for _ in script.steps(key, each, (300,), (700, 3396, 1, 15, 388)):
            script.whole(key, replace(request, data=b"", aad=b""))
    assert errors(run(chosen, [*exercises, script.exercise("long")], ROUGH)) == []


def test_ccm_with_a_six_byte_length_of_associated_data(run):
    chosen = point("aes-128-ccm", "dma", ALL_AES)
    script, request = PartsScript(chosen.algorithm, random.Random(0)), request_of(chosen, 5, 0xFF00)
    script.in_parts(script.load(request), request, ((3, 0xFF00 - 3), (5,)))
    assert errors(run(chosen, [script.exercise("")])) == []


@pytest.mark.parametrize(
    ("coupling", "cycles"),
    [
        ("dma", [3_015, 5_088, 6_903, 34_429, 13_217, 77_013]),
        full("software", [457_602, 458_124, 458_853, 473_433, 458_853, 460_653]),
    ],
)
def test_the_cost_of_parts_that_the_manual_gives(run, coupling, cycles):
    chosen = point("aes-128-gcm", coupling)
    request, scripts = request_of(chosen, 4096), [PartsScript(chosen.algorithm) for _ in cycles]
    scripts[0].whole(scripts[0].load(request), request)
    for script, count in zip(scripts[1:4], (1, 4, 64), strict=True):
        script.in_parts(script.load(request), request, ((13,), (4096 // count,) * count))
    for script, each in zip(scripts[4:], (request, replace(request, iv=bytes(16))), strict=True):
        for _ in script.steps(script.load(each), each, (13,), (1024,) * 4):
            script.load(each)  # which takes the core
    exercises = [script.exercise("") for script in scripts]
    outcomes = run(chosen, exercises)
    assert errors(outcomes) == []
    timed = (
        zip(e.sequence.calls, o.call_cycles, strict=True)
        for e, o in zip(exercises, outcomes, strict=True)
    )
    assert [
        sum(n for call, n in each if call.function != "cdse_key_load") for each in timed
    ] == cycles


@pytest.mark.parametrize("coupling", ["software", "dma"])
def test_a_byte_costs_what_it_does_in_a_whole_message(run, coupling):
    chosen, exercises = point("aes-128-gcm", coupling), []
    for size in (512, 1024):
        script, request = PartsScript(chosen.algorithm), request_of(chosen, size)
        key = script.load(request)
        script.whole(key, request)
        script.detached(key, request)
        script.in_parts(key, request, ((13,), (size,)))
        exercises.append(script.exercise(""))
    outcomes = run(chosen, exercises)
    assert errors(outcomes) == []
    short, long = (
        (whole, detached, sum(parts))
        for _, whole, detached, *parts in (o.call_cycles for o in outcomes)
    )
    whole, detached, parts = (more - fewer for fewer, more in zip(short, long, strict=True))
    assert detached == pytest.approx(whole, abs=10)
    assert parts == pytest.approx(whole, abs=50)  # a longer length has one more bit to multiply
    assert long[1] - long[0] < 110
    assert long[2] - long[0] < 2500


def test_the_mailbox_has_room_for_eight_and_gets_each_slot_back(run):
    chosen = three_engines()
    gcm, ctr = (point(f"aes-128-{mode}", "software").algorithm for mode in ("gcm", "ctr"))
    script, request = PartsScript(gcm, random.Random(0)), request_of(chosen, 20, algorithm=gcm)
    key, stream_key = script.load(request), script.load(request)
    script.call("key_load", stream_key, ctr.symbol, key, 16, 0)
    live = [script.begin(key, request) for _ in range(8)]
    script.begin(key, request, returns=Status.ERROR_REQUEST)
    script.call("cipher_release", live[0])
    script.call("cipher_init", live[1], stream_key, 0, key, 16, 0, 0)
    script.call("cipher_update", live[2], GUEST_BASE, 16, key, 0, returns=Status.ERROR_REQUEST)
    script.call("cipher_final", live[3], GUEST_BASE, returns=Status.ERROR_REQUEST)
    for _ in range(3):
        script.begin(key, request)
    script.in_parts(key, request, ((13,), (20,)))
    assert errors(run(chosen, [script.exercise("")])) == []


def test_the_mailbox_ends_a_message_whose_key_is_replaced(run):
    chosen, gcm = three_engines(), point("aes-128-gcm", "software").algorithm
    script, request = PartsScript(gcm), request_of(chosen, 20, algorithm=gcm)
    key = script.load(request)
    context = script.begin(key, request)
    script.load(replace(request, key=bytes(16)), handle=key)
    script.call("cipher_final", context, key, returns=Status.ERROR_REQUEST)
    assert errors(run(chosen, [script.exercise("")])) == []


@pytest.mark.full
def test_the_mailboxs_cpu_links_only_what_the_host_can_ask_for(cache):
    chosen = point("aes-128-gcm", "mailbox")
    whole = chosen.algorithm.symbols(chosen.workload)
    plain, detached, in_parts = (
        cache.get(Compile(chosen.design, whole | more)).facts["code_bytes"]
        for more in (set(), {"cdse_seal_detached"}, {"cdse_cipher_init"})
    )
    assert plain + 500 < detached < in_parts - 3000


@pytest.mark.parametrize("design", ["dma", full("software firmware=constant-time")])
def test_cycles_in_parts_depend_on_no_key_and_no_data(run, design):
    """With a 16-byte IV, an engine's driver needs GHASH's key and its inverse to resume."""
    chosen, exercises = point("aes-128-gcm", *design.split()), []
    for fill in (bytes, lambda size: b"\xff" * size, *[random.Random(0).randbytes] * 2):
        request = KeyedRequest(fill(150), key=fill(16), iv=fill(16), aad=fill(13), tag_bytes=16)
        script = PartsScript(chosen.algorithm)
        key = script.load(request)
        for _ in script.steps(key, chosen.algorithm.inverse(request), (13,), (7, 143)):
            script.load(request)
        exercises.append(script.exercise(""))
    outcomes = run(chosen, exercises)
    assert errors(outcomes) == []
    assert len({outcome.call_cycles for outcome in outcomes}) == 1


@dataclass(frozen=True)
class TakesWholeMessages(AesPrimitive):
    """As a user's `stream` core with our commands does."""

    takes_parts = False


@pytest.mark.parametrize("coupling", ["dma", full("mailbox")])
def test_a_core_that_takes_only_whole_messages_says_so(run, coupling):
    chosen = point("aes-128-gcm", coupling, primitive=TakesWholeMessages())
    whole, parts = (PartsScript(chosen.algorithm) for _ in range(2))
    request = request_of(chosen, 20)
    whole.detached(whole.load(request), request)
    parts.begin(parts.load(request), request)
    (problem,) = errors(run(chosen, [whole.exercise("whole"), parts.exercise("parts")]))
    assert problem.startswith("parts: cdse_cipher_init was called for an AEAD, but")
