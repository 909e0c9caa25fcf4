"""OpenSSL's CTR_DRBG, as the reference. Its parent is TEST-RAND, which gives what it is told to."""

import ctypes
from collections.abc import Mapping
from functools import cache
from typing import Any

from cryptodse.errors import StageError

_LIBRARY = "libcrypto.so.3"
_STRENGTH = 256
_NONCE_BYTES = 16
_UNSIGNED_INTEGER, _UTF8_STRING, _OCTET_STRING = 2, 4, 5


class _Parameter(ctypes.Structure):
    """OSSL_PARAM."""

    _fields_ = (
        ("key", ctypes.c_char_p),
        ("data_type", ctypes.c_uint),
        ("data", ctypes.c_char_p),
        ("data_size", ctypes.c_size_t),
        ("return_size", ctypes.c_size_t),
    )


@cache
def _libcrypto() -> Any:
    try:
        library = ctypes.CDLL(_LIBRARY)
    except OSError:
        raise StageError(f"the DRBG's reference is OpenSSL 3, but {_LIBRARY} is missing") from None
    pointer, size, flag = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
    prototypes: dict[str, tuple[Any, list[Any]]] = {
        "fetch": (pointer, [pointer, pointer, pointer]),
        "free": (None, [pointer]),
        "CTX_new": (pointer, [pointer, pointer]),
        "CTX_free": (None, [pointer]),
        "CTX_set_params": (flag, [pointer, pointer]),
        "instantiate": (flag, [pointer, flag, flag, pointer, size, pointer]),
        "reseed": (flag, [pointer, flag, pointer, size, pointer, size]),
        "generate": (flag, [pointer, pointer, size, flag, flag, pointer, size]),
    }
    for name, (result, arguments) in prototypes.items():
        function = getattr(library, f"EVP_RAND_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def _call(name: str, *arguments: Any) -> Any:
    result = getattr(_libcrypto(), f"EVP_RAND_{name}")(*arguments)
    if result == 0 or (result is None and not name.endswith("free")):
        raise StageError(f"OpenSSL's EVP_RAND_{name} failed")
    return result


def _new_context(name: str, parent: int | None, settings: Mapping[str, int | str | bytes]) -> int:
    method = _call("fetch", None, name.encode(), None)
    context = _call("CTX_new", method, parent)
    _call("free", method)
    _set(context, settings)
    return context


def _set(context: int, settings: Mapping[str, int | str | bytes]) -> None:
    parameters = (_Parameter * (len(settings) + 1))()
    for place, (key, value) in enumerate(settings.items()):
        if isinstance(value, int):
            data_type, data = _UNSIGNED_INTEGER, bytes(ctypes.c_uint(value))
        elif isinstance(value, str):
            data_type, data = _UTF8_STRING, value.encode()
        else:
            data_type, data = _OCTET_STRING, value
        parameters[place] = _Parameter(key.encode(), data_type, data, len(data), 0)
    _call("CTX_set_params", context, parameters)


class OpenSslDrbg:
    """With AES-256 and the derivation function. `seed` is the entropy input, then the nonce."""

    def __init__(self, seed: bytes, personal: bytes = b"") -> None:
        self._contexts: list[int] = []
        given = {"test_entropy": seed[:-_NONCE_BYTES], "test_nonce": seed[-_NONCE_BYTES:]}
        self._source = _new_context("TEST-RAND", None, {"strength": _STRENGTH, **given})
        self._contexts.append(self._source)
        _call("instantiate", self._source, _STRENGTH, 0, None, 0, None)
        settings: dict[str, int | str] = {"cipher": "AES-256-CTR", "use_derivation_function": 1}
        settings |= {"reseed_requests": 0, "reseed_time_interval": 0}  # never by itself
        self._drbg = _new_context("CTR-DRBG", self._source, settings)
        self._contexts.append(self._drbg)
        _call("instantiate", self._drbg, _STRENGTH, 0, personal, len(personal), None)

    def reseed(self, entropy: bytes, additional: bytes = b"") -> None:
        _set(self._source, {"test_entropy": entropy})
        _call("reseed", self._drbg, 0, None, 0, additional, len(additional))

    def generate(self, size: int, additional: bytes = b"") -> bytes:
        """At least one byte: OpenSSL does nothing at all for none, though the standard updates."""
        output = ctypes.create_string_buffer(size)
        _call("generate", self._drbg, output, size, _STRENGTH, 0, additional, len(additional))
        return output.raw

    def __del__(self) -> None:
        for context in reversed(self._contexts):
            _call("CTX_free", context)
