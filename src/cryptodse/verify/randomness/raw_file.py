"""Read a file of raw samples from a user's board."""

import contextlib
import re
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.files import from_hex, read_bytes, text_of
from cryptodse.kinds.random.conditioners import packed
from cryptodse.verify.randomness.statistics import FEWEST_BYTES

_MOST_BYTES = 16 << 20


def read_samples(path: Path) -> tuple[bytes, str]:
    """The samples, packed with the first in bit 0, and the form in which the file had them.

    Packed samples of a source that works at all are never text, nor only zeros and ones.
    """
    raw = read_bytes(path, _MOST_BYTES)
    text = _as_text(raw, path)
    if not raw.translate(None, b"\0\1"):
        data, form = _whole_bytes(raw), "a byte for each sample"
    elif text is None:
        data, form = raw, "packed bytes"
    elif re.fullmatch(r"[01\s,]*", text):
        digits = re.sub(r"[^01]", "", text).encode()
        data, form = _whole_bytes(digits.translate(bytes.maketrans(b"01", b"\0\1"))), "0s and 1s"
    else:
        lines = enumerate(text.replace(",", " ").splitlines(), 1)
        data, form = b"".join(from_hex(line, f"{path}:{n}") for n, line in lines), "hex"
    if len(data) < FEWEST_BYTES:
        raise UsageError(
            f"{path} has {8 * len(data):,} samples, read as {form}; "
            f"the tests need {8 * FEWEST_BYTES:,}, and some a million"
        )
    return data, form


def _as_text(raw: bytes, path: Path) -> str | None:
    """A source that is stuck on one letter, or alternates as 0x55 does, is not text."""
    with contextlib.suppress(UsageError):
        text = text_of(raw, path)
        if re.fullmatch(r"[ -~\t\r\n]*", text) and (len(set(text)) > 1 or text[:1] in "01"):
            return text
    return None


def _whole_bytes(samples: bytes) -> bytes:
    return packed(samples[: len(samples) // 8 * 8])
