"""The declaration of the kind for signatures and key agreements."""

from pathlib import Path

from cryptodse.interfaces.kind import Kind, RunOption

PRIVATE_KEY_HANDLE = "cdse_private_key"
KEY_FILE = RunOption(
    name="key-file",
    type="file",
    help="A private key, or to verify a public one, as PEM or DER.",
    refusal="takes no key file",
)
SIGNATURE = RunOption(
    name="signature",
    type="file",
    help="Verify this signature, as `openssl dgst -sign` writes one.",
    refusal="verifies no signature",
)

PUBLIC_KEY = Kind(
    name="public_key",
    folder=Path(__file__).parent,
    run_options=(KEY_FILE, SIGNATURE),
    c_types=(PRIVATE_KEY_HANDLE,),
)
