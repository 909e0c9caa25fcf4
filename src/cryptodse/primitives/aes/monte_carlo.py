"""The Monte Carlo test of ECB and CBC, which CAVP and ACVP share."""

from collections.abc import Generator
from dataclasses import dataclass, replace

from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.vectors.cases import MonteCarlo

CHAINED_MODES = ("ecb", "cbc")
_ITERATIONS = 1000


@dataclass(frozen=True)
class CipherChain(MonteCarlo):
    """A thousand blocks under one key, in ECB if the `first` request has no IV and else in CBC.

    NIST derives each checkpoint's key from the one before, and its files state every such key.
    """

    first: KeyedRequest

    def chain(self) -> Generator[KeyedRequest, bytes, bytes]:
        request = self.first
        output = request.iv or b""  # in CBC, the IV stands for the output before the first
        for _ in range(_ITERATIONS):
            previous = output
            output = yield request
            if request.iv is None:
                request = replace(request, data=output)
            else:
                # The blocks are one CBC message, so each one's IV is the last ciphertext.
                ciphertext = request.data if request.decrypt else output
                request = replace(request, data=previous, iv=ciphertext)
        return output
