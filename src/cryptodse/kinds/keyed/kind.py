"""The declaration of the keyed algorithms' kind."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from cryptodse.interfaces.kind import Kind, RunOption

SHARED_C = Path(__file__).parent
KEY_HANDLE, CIPHER_CONTEXT = "cdse_key", "cdse_cipher_context"
BATCH, MESSAGE = "cdse_batch", "cdse_message"


def _hex(name: str, text: str) -> RunOption:
    return RunOption(name=name, type="hex", help=text, refusal=f"takes no {name}")


_RUN_OPTIONS = (
    _hex("key", "The key; for XTS, both."),
    _hex("iv", "The IV, nonce, first counter block or tweak."),
    _hex("aad", "An AEAD's associated data."),
    RunOption(
        name="decrypt",
        type="flag",
        help="For an AEAD, the input ends with its tag.",
        refusal="cannot decrypt",
    ),
)
# Groups of requests that would add much to a mailbox's guest, and the host's calls that make them.
_EXTRA_REQUESTS = {
    "serves_aead_in_parts": ("cdse_cipher_init",),
    "serves_detached": ("cdse_seal_detached", "cdse_open_detached"),
}


class _KeyedKind(Kind):
    def mailbox_settings(
        self, served: Mapping[int, Any], linked: Collection[str] | None
    ) -> Mapping[str, int | str]:
        rules = {number: algorithm.rules for number, algorithm in served.items()}
        has_aead = any(each.kind == "aead" for each in rules.values())
        mac_bytes = ", ".join(f"[{number}] = {each.mac_bytes}" for number, each in rules.items())
        settings: dict[str, int | str] = {
            "holds_an_aead": has_aead,
            "mac_bytes": f"{{{mac_bytes}}}",
            "serves_batches": linked is None or "cdse_submit" in linked,
        }
        for name, calls in _EXTRA_REQUESTS.items():
            settings[name] = has_aead and (linked is None or any(call in linked for call in calls))
        return settings


KEYED = _KeyedKind(
    name="keyed",
    folder=Path(__file__).parent,
    run_options=_RUN_OPTIONS,
    c_types=(KEY_HANDLE, CIPHER_CONTEXT, BATCH, MESSAGE),
)
