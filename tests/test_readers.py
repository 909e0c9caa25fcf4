"""Hypothesis against the readers of configs, vector files and hex."""

import contextlib
import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as some
from ruamel.yaml import YAML

from cryptodse import registry
from cryptodse.config.load import load_config
from cryptodse.errors import UsageError
from cryptodse.files import from_hex, read_text
from cryptodse.resources import CONFIGS
from cryptodse.vectors.files import read_cases
from cryptodse.vectors.rsp import read_records

KNOWN = registry.built_in()
ENCODINGS = some.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
NEWLINES = some.sampled_from(["\n", "\r\n"])
CONFIG = """\
workload:
  algorithm: {0}
  bytes: [{1}]
designs:
  - &first {{coupling: {2}}}
  - <<: *first
    system: {{wait_states: 2}}
constraints: {{luts: {{max: 5000}}}}
"""
VECTORS = "# title\n[L = 256]\n\nLen = 8\nMsg = 61\nMD = " + "ab" * 32 + "\n"
quick = settings(
    deadline=None,
    database=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8", newline="\n"):
        (tmp_path / "file").write_bytes(text.replace("\n", newline).encode(encoding, "replace"))
        return tmp_path / "file"

    return saved


def spellings(name):
    forms = [name, name.upper(), name.replace("-", "_"), name.replace("-", ""), f'"{name}"']
    return some.sampled_from(forms)


def sizes(size):
    forms = [f"{size}", f"'{size}'", f"{size:_}", f"{size:#x}", f"{size} B", f"{size / 1000}e3"]
    return some.sampled_from(forms + [f"{size >> 10}k", f"{size >> 10} KiB"] * (size % 1024 == 0))


@some.composite
def damaged(draw, text):
    marks = some.text(some.sampled_from([*"[]{}:,-&*!%#|>?'\"\\\t\n =0x\0é"]), max_size=4)
    for _ in range(draw(some.integers(1, 3))):
        at = draw(some.integers(0, len(text)))
        text = (
            text[:at] + draw(marks | some.text(max_size=3)) + text[at + draw(some.integers(0, 6)) :]
        )
    return text


@quick
@given(some.data(), some.integers(0, 9999) | some.integers(0, 99).map((1024).__mul__))
def test_a_config_as_people_type_it_gives_the_clean_ones_points(saved, data, size):
    name = data.draw(some.sampled_from(["sha3-384", "sha-256", "hmac-sha-512", "aes-128-gcm"]))
    clean = load_config(saved(CONFIG.format(name, size, "dma")), KNOWN)
    typed = CONFIG.format(*map(data.draw, (spellings(name), sizes(size), spellings("dma"))))
    assert load_config(saved(typed, data.draw(ENCODINGS), data.draw(NEWLINES)), KNOWN) == clean


@settings(quick, max_examples=300)
@given(damaged(CONFIG.format("sha-256", 64, "dma")))
def test_a_damaged_config_loads_or_is_refused_with_its_place(saved, text):
    try:
        assert load_config(path := saved(text), KNOWN).listed
    except UsageError as refusal:
        assert str(refusal).startswith(str(path))


@quick
@given(
    some.lists(some.binary(max_size=9), min_size=1, max_size=4), ENCODINGS, NEWLINES, some.data()
)
def test_vectors_as_people_save_them(saved, messages, encoding, newline, data):
    def line(message):
        digits = [message.hex(), message.hex().upper(), f"0x{message.hex()}", message.hex(" ")]
        name = data.draw(some.sampled_from(["Msg = ", "MSG=", "  msg\t=  "]))
        return (
            name + data.draw(some.sampled_from(digits)) + data.draw(some.sampled_from(["", " #"]))
        )

    path = saved("\n\n".join(map(line, messages)), encoding, newline)
    assert [record.hex("msg") for record in read_records(path, read_text(path, 999))] == messages


@settings(quick, max_examples=300)
@given(damaged(VECTORS))
def test_damaged_vectors_load_or_are_refused_with_their_place(saved, text):
    try:
        read_cases(KNOWN.algorithms["sha3-256"][1], path := saved(text))
    except UsageError as refusal:
        assert str(refusal).startswith(str(path))


@quick
@given(some.binary(), some.sampled_from(" :_"), some.text(max_size=6))
def test_hex(data, separator, noise):
    assert from_hex("0x" + data.hex(separator).upper(), "--key") == data
    with contextlib.suppress(UsageError):
        assert 2 * len(from_hex(noise, "--key")) <= sum(
            c in "0123456789abcdef" for c in noise.lower()
        )


def test_the_published_schema_is_current_and_fits_the_shipped_configs(cli):
    schema = json.loads(cli("schema").out)
    assert json.loads((CONFIGS / "schema.json").read_text()) == schema
    for path in CONFIGS.rglob("*.yaml"):
        jsonschema.validate(YAML(typ="safe").load(Path(path)), schema)
    for wrong in ({"coupling": "dam"}, {"cupling": "dma"}, {"system": {"wait_states": -1}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"workload": {"algorithm": "sha-256"}, "designs": [wrong]}, schema)
