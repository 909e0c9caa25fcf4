"""The declaration of the keyed algorithms' kind."""

from pathlib import Path

from cryptodse.interfaces.kind import Kind, RunOption

SHARED_C = Path(__file__).parent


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

KEYED = Kind(name="keyed", folder=Path(__file__).parent, run_options=_RUN_OPTIONS)
