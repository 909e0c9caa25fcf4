"""What is asked of a generator."""

from dataclasses import dataclass

from cryptodse.interfaces.request import Request

USUAL_BYTES = 32
# A program that calls one of these uses both the source and the DRBG.
NEED_BOTH = ("cdse_random_bytes", "cdse_generate_key")


@dataclass(frozen=True)
class RandomRequest(Request):
    """For `size` bytes. `data` is a DRBG's entropy input and nonce."""

    size: int

    @property
    def message_sizes(self) -> list[int]:
        return [self.size]
