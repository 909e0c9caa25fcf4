"""The Keccak team's KAT files, CMACVer and AES's Monte Carlo files, made with other libraries."""

import hashlib
import random
from pathlib import Path

import pytest
from Crypto.Cipher import AES
from Crypto.Hash import CMAC

from cryptodse.errors import UsageError
from tb.designs import ALL_AES
from tb.runs import full
from tests.on_reference import aes_checkpoint, on_reference

KEY = bytes(range(16))


def paragraph(**fields):
    values = {name: v.hex() if isinstance(v, bytes) else v for name, v in fields.items()}
    return "".join(f"{name} = {value}\n" for name, value in values.items()) + "\n"


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (tmp_path / "v.rsp").write_text(text)
        return tmp_path / "v.rsp"

    return saved


@pytest.mark.parametrize(
    ("algorithm", "name", "function"),
    [
        ("shake128", "Squeezed", lambda data: hashlib.shake_128(data).digest(512)),
        ("shake256", "Squeezed", lambda data: hashlib.shake_256(data).digest(512)),
        ("sha3-384", "MD", lambda data: hashlib.sha3_384(data).digest()),
    ],
)
def test_a_keccak_kat_file(saved, algorithm, name, function):
    path = saved(
        paragraph(Len=0, Msg="00", **{name: function(b"")})
        + paragraph(Len=5, Msg="13", **{name: function(b"\x13")})
        + paragraph(Len=24, Msg=b"abc", **{name: function(b"abc")})
        + paragraph(Len=24, Msg=b"abd", **{name: function(b"abc")})
    )
    tally = on_reference(algorithm, path)
    assert (tally.passed, tally.skipped) == (2, {"not whole bytes": 1})
    assert tally.failed == [f"{path}:13 (len = 24)"]


def cmac_case(count, result, *, is_right):
    mac = CMAC.new(KEY, b"abc" if is_right else b"abd", ciphermod=AES).digest()[:8]
    return paragraph(
        Count=count, Klen=16, Mlen=3, Tlen=8, Key=KEY, Msg=b"abc", Mac=mac, Result=result
    )


@pytest.mark.parametrize("where", [[], full(["--coupling=dma"])], ids=["core", "dma"])
def test_a_cmac_that_must_fail_passes_only_if_ours_differs(cli, where):
    Path("v.rsp").write_text(
        cmac_case(0, "P", is_right=True)
        + cmac_case(1, "F (1 - Message changed)", is_right=False)
        + cmac_case(2, "P", is_right=False)
        + cmac_case(3, "F (3 - MAC changed)", is_right=True)
    )
    finished = cli("verify", "aes-128-cmac", "--vectors=v.rsp", f"--set={ALL_AES}", *where)
    assert finished.status == 1
    assert "2 passed, 2 failed, 0 skipped" in finished.out
    assert "(count = 2): the output differs" in finished.out
    assert "(count = 3): the file marks this MAC as wrong, but it is ours" in finished.out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("Tlen = 8", "Tlen = 4", "mac has 8 bytes, but should have 4"), ("= F", "= ?", "P or F")],
)
def test_a_damaged_cmac_case_does_not_pass_for_one_that_must_fail(saved, old, new, message):
    with pytest.raises(UsageError, match=message):
        on_reference("aes-128-cmac", saved(cmac_case(0, "F", is_right=True).replace(old, new)))


def monte_carlo_file(mode, bits):
    """A right checkpoint in each direction, and then a wrong one."""
    rng = random.Random(bits)
    text = f"# AESVS MCT test data for {mode.upper()}\n\n"
    for count, direction in enumerate(["ENCRYPT", "DECRYPT", "DECRYPT"]):
        key, block = rng.randbytes(bits // 8), rng.randbytes(16)
        iv = {"iv": rng.randbytes(16)} if mode == "cbc" else {}
        last = aes_checkpoint(key, block, decrypt=direction == "DECRYPT", **iv)
        if count == 2:
            last = last[::-1]
        plain, secret = (block, last) if direction == "ENCRYPT" else (last, block)
        text += f"[{direction}]\n\n"
        text += paragraph(COUNT=count, KEY=key, **iv, PLAINTEXT=plain, CIPHERTEXT=secret)
    return text


@pytest.mark.parametrize("bits", [128, 192, 256])
@pytest.mark.parametrize("mode", ["ecb", "cbc"])
def test_an_aes_monte_carlo_file(saved, mode, bits):
    tally = on_reference(f"aes-{bits}-{mode}", saved(monte_carlo_file(mode, bits)))
    assert tally.passed == 2
    assert [place.endswith("(count = 2)") for place in tally.failed] == [True]


@pytest.mark.parametrize(
    ("mode", "bits"),
    [
        ("cbc", 192),
        pytest.param("ecb", 128, marks=pytest.mark.full),
        pytest.param("cbc", 256, marks=pytest.mark.full),
    ],
)
def test_an_aes_monte_carlo_file_on_the_core(cli, mode, bits):
    Path("v.rsp").write_text(monte_carlo_file(mode, bits))
    finished = cli("verify", f"aes-{bits}-{mode}", "--vectors=v.rsp", f"--set={ALL_AES}")
    assert finished.status == 1
    assert "2 passed, 1 failed, 0 skipped" in finished.out
    assert "(count = 2): the output differs" in finished.out
