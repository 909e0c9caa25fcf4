"""The lengths that a keyed algorithm allows, for Python's checks and the C API's."""

from dataclasses import dataclass, replace
from typing import Literal

from cryptodse.interfaces.algorithm import InputError
from cryptodse.interfaces.core import MAX_COMMAND_BYTES
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.workload import (
    AAD_BYTES,
    BYTES,
    DIRECTION,
    IV_BYTES,
    KEY_BYTES,
    MAX_PAYLOAD,
    MESSAGES,
    TAG_BYTES,
)

COUNTED_BLOCK, COUNTER_END = 64, 1 << 32  # of a short counter


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The lengths that one keyed algorithm allows.

    `key_bytes` is None if any length will do. `mac_bytes` is a MAC's output. With a
    `short_counter`, as in ChaCha20, a cipher's IV begins with a little-endian count of 64-byte
    blocks in 32 bits, and no message may pass its end.
    """

    kind: Literal["cipher", "aead", "mac"]
    key_bytes: int | None
    iv_sizes: range = range(1)
    tag_sizes: tuple[int, ...] = (0,)
    mac_bytes: int = 0
    min_bytes: int = 0
    max_bytes: int | None = None  # a cipher's own limit, below the API's
    multiple_bytes: int = 1
    iv_limits_length: bool = False
    short_counter: bool = False

    @property
    def usual_iv_bytes(self) -> int:
        return 12 if 12 in self.iv_sizes else self.iv_sizes[0]

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        parameters: list[Parameter] = []
        if self.kind != "mac":
            parameters.append(DIRECTION)
        if self.kind == "aead":
            tag = replace(TAG_BYTES, default=max(self.tag_sizes))
            parameters += [replace(IV_BYTES, default=self.usual_iv_bytes), AAD_BYTES, tag]
        if self.key_bytes is None:
            parameters.append(replace(KEY_BYTES, default=self.mac_bytes))
        return (*parameters, MESSAGES)

    def check(self, name: str, params: Params) -> None:
        size = params[BYTES]
        if size % self.multiple_bytes:
            rule = f"{name} takes a multiple of {self.multiple_bytes} bytes, not {size}"
            raise InputError(BYTES, rule)
        if size < self.min_bytes:
            raise InputError(BYTES, f"{name} takes at least {self.min_bytes} bytes, not {size}")
        if self.max_bytes and size > self.max_bytes:
            rule = f"{name} takes at most {self.max_bytes:,} bytes, not {size:,}"
            raise InputError(BYTES, rule)
        each = size + params.get(AAD_BYTES, 0) + params.get(IV_BYTES, 0)
        if max(size, each - 16) * params[MESSAGES] > MAX_PAYLOAD:
            rule = f"the messages may total {MAX_PAYLOAD >> 20} MiB, with their associated data"
            raise InputError(BYTES, rule)
        if self.kind == "aead":
            self._check_aead(name, params)

    def _check_aead(self, name: str, params: Params) -> None:
        iv_bytes, tag_bytes = params[IV_BYTES], params[TAG_BYTES]
        self.check_iv(name, iv_bytes, IV_BYTES)
        if tag_bytes not in self.tag_sizes:
            sizes = ", ".join(map(str, self.tag_sizes))
            rule = f"{name} takes a tag of {sizes} bytes, not {tag_bytes}"
            raise InputError(TAG_BYTES, rule)
        limit = (1 << 8 * (15 - iv_bytes)) - 1 if self.iv_limits_length else MAX_PAYLOAD
        if (size := params[BYTES]) > limit:
            rule = (
                f"with a {iv_bytes}-byte nonce, {name} takes at most {limit:,} bytes, not {size:,}"
            )
            raise InputError(BYTES, rule)

    def check_iv(self, name: str, size: int, blamed: Parameter | str) -> None:
        if size in self.iv_sizes:
            return
        low, high = self.iv_sizes[0], self.iv_sizes[-1]
        if high == 0:
            raise InputError(blamed, f"{name} takes no IV")
        if high == MAX_COMMAND_BYTES:
            allowed = f"at least {low} byte"
        elif high > low:
            allowed = f"{low} to {high} bytes"
        else:
            allowed = f"{low} bytes"
        raise InputError(blamed, f"{name} takes an IV of {allowed}, not {size}")

    def check_counter(self, name: str, iv: bytes, size: int) -> None:
        if not self.short_counter:
            return
        first = int.from_bytes(iv[:4], "little")
        if size > (most := COUNTED_BLOCK * (COUNTER_END - first)):
            rule = f"from block {first:,}, {name}'s counter lasts for {most:,} bytes, not {size:,}"
            raise InputError("iv", rule)

    @property
    def c_limit(self) -> str | None:
        """A cipher's longest message, as an expression in C that may read `iv`."""
        if self.short_counter:
            return "bytes_left_in_counter(iv)"
        return f"{self.max_bytes:#x}u" if self.max_bytes else None

    @property
    def c_fields(self) -> dict[str, int]:
        return {
            "tag_sizes": sum(1 << size for size in self.tag_sizes),
            "min_iv_bytes": self.iv_sizes[0],
            "max_iv_bytes": self.iv_sizes[-1],
            "key_bytes": self.key_bytes or 0,
            "min_bytes": self.min_bytes,
            "multiple_bytes": self.multiple_bytes,
            "iv_limits_length": int(self.iv_limits_length or self.short_counter),
        }
