"""Read a key as OpenSSL writes it."""

import re

from Crypto.PublicKey import ECC, RSA

from cryptodse.errors import UsageError
from cryptodse.files import UserFile, text_of

_DER_SEQUENCE = b"\x30"
_PEM = re.compile(r"-----BEGIN ([A-Z ]*KEY|CERTIFICATE)-----(.*?)-----END \1-----", re.DOTALL)


def read_key_file(file: UserFile) -> RSA.RsaKey | ECC.EccKey:
    """Of a file with several, the first private key counts, or else the first other."""
    encoded = file.contents if file.contents.startswith(_DER_SEQUENCE) else _pem_in(file)
    for module in (RSA, ECC):
        try:
            return module.import_key(encoded)
        except (ValueError, IndexError, TypeError) as error:
            reason = error
    raise UsageError(
        f"{file}: not a valid RSA or elliptic-curve key, or one with a password ({reason})"
    )


def _pem_in(file: UserFile) -> str:
    blocks = _PEM.findall(text_of(file.contents, file))
    if not blocks:
        raise UsageError(
            f"{file}: no key in PEM or DER; a PEM key lies between BEGIN and END lines"
        )
    label, body = min(blocks, key=lambda block: "PRIVATE" not in block[0])
    if "ENCRYPTED" in label + body:
        raise UsageError(f"{file}: the key has a password; remove it with `openssl pkey`")
    return "\n".join([f"-----BEGIN {label}-----", *body.split(), f"-----END {label}-----"])


def wrong_key(file: UserFile, key: RSA.RsaKey | ECC.EccKey, name: str, wanted: str) -> UsageError:
    found = f"RSA with {key.size_in_bits()} bits" if isinstance(key, RSA.RsaKey) else key.curve
    return UsageError(f"{file}: {name} takes a key for {wanted}, but this is for {found}")
