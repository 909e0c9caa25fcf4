"""The lengths that a keyed algorithm allows, for Python's checks and the C API's."""

from dataclasses import dataclass
from typing import Literal

from cryptodse.interfaces.algorithm import MAX_PAYLOAD, InputError
from cryptodse.interfaces.core import MAX_COMMAND_BYTES
from cryptodse.interfaces.params import Parameter, Params

MAX_MESSAGES = 65_536


@dataclass(frozen=True, kw_only=True)
class Rules:
    """`key_bytes` is None if any length will do. `mac_bytes` is a MAC's output."""

    kind: Literal["cipher", "aead", "mac"]
    key_bytes: int | None
    iv_sizes: range = range(1)
    tag_sizes: tuple[int, ...] = (0,)
    mac_bytes: int = 0
    min_bytes: int = 0
    max_bytes: int | None = None  # a cipher's own limit, below the API's
    multiple_bytes: int = 1
    iv_limits_length: bool = False

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        def size(name: str, text: str, default: int) -> Parameter:
            key = f"workload.{name}"
            return Parameter(key=key, help=text, kind="size", default=default, maximum=MAX_PAYLOAD)

        direction = Parameter(
            key="workload.direction",
            help="which way a cipher runs",
            choices=("encrypt", "decrypt"),
            default="encrypt",
        )
        messages = Parameter(
            key="workload.messages",
            help="how many messages follow one key load",
            kind="integer",
            default=1,
            minimum=1,
            maximum=MAX_MESSAGES,
        )
        aead = (
            size("iv_bytes", "an AEAD's IV or nonce length", 12),
            size("aad_bytes", "an AEAD's associated data", 0),
            size("tag_bytes", "an AEAD's tag length", 16),
        )
        return (
            *[direction] * (self.kind != "mac"),
            *aead * (self.kind == "aead"),
            *[size("key_bytes", "an HMAC's key length", self.mac_bytes)] * (not self.key_bytes),
            messages,
        )

    def check(self, name: str, params: Params) -> None:
        size = params["workload.bytes"]
        if size % self.multiple_bytes:
            rule = f"{name} takes a multiple of {self.multiple_bytes} bytes, not {size}"
            raise InputError("workload.bytes", rule)
        if size < self.min_bytes:
            raise InputError(
                "workload.bytes", f"{name} takes at least {self.min_bytes} bytes, not {size}"
            )
        if self.max_bytes and size > self.max_bytes:
            rule = f"{name} takes at most {self.max_bytes:,} bytes, not {size:,}"
            raise InputError("workload.bytes", rule)
        each = size + params.get("workload.aad_bytes", 0) + params.get("workload.iv_bytes", 0)
        if max(size, each - 16) * params.get("workload.messages", 1) > MAX_PAYLOAD:
            rule = f"the messages may total {MAX_PAYLOAD >> 20} MiB, with their associated data"
            raise InputError("workload.bytes", rule)
        if self.kind == "aead":
            self._check_aead(name, params)

    def _check_aead(self, name: str, params: Params) -> None:
        iv_bytes, tag_bytes = params["workload.iv_bytes"], params["workload.tag_bytes"]
        self.check_iv(name, iv_bytes, "workload.iv_bytes")
        if tag_bytes not in self.tag_sizes:
            sizes = ", ".join(map(str, self.tag_sizes))
            rule = f"{name} takes a tag of {sizes} bytes, not {tag_bytes}"
            raise InputError("workload.tag_bytes", rule)
        limit = (1 << 8 * (15 - iv_bytes)) - 1 if self.iv_limits_length else MAX_PAYLOAD
        if (size := params["workload.bytes"]) > limit:
            rule = (
                f"with a {iv_bytes}-byte nonce, {name} takes at most {limit:,} bytes, not {size:,}"
            )
            raise InputError("workload.bytes", rule)

    def check_iv(self, name: str, size: int, blamed: str) -> None:
        if size not in self.iv_sizes:
            low, high = self.iv_sizes[0], self.iv_sizes[-1]
            if high == MAX_COMMAND_BYTES:
                allowed = f"an IV of at least {low} byte"
            else:
                allowed = f"an IV of {low}{f' to {high}' * (high > low)} bytes" if high else "no IV"
            raise InputError(blamed, f"{name} takes {allowed}" + f", not {size}" * bool(high))

    @property
    def c_fields(self) -> dict[str, int]:
        return {
            "tag_sizes": sum(1 << size for size in self.tag_sizes),
            "min_iv_bytes": self.iv_sizes[0],
            "max_iv_bytes": self.iv_sizes[-1],
            "key_bytes": self.key_bytes or 0,
            "min_bytes": self.min_bytes,
            "multiple_bytes": self.multiple_bytes,
            "iv_limits_length": int(self.iv_limits_length),
        }
