"""The pipelined core's model: that of the iterative one, with a longer long job."""

import random

from cryptodse.interfaces.core import Command
from cryptodse.primitives.aes import operations as ops
from cryptodse.primitives.aes.model import AesModel
from cryptodse.primitives.aes.operations import BLOCK

_FRESH_COUNTERS = 1200  # so that an S-box has been given 99 in 100 of its inputs


class PipelinedModel(AesModel):
    """Each round has S-boxes of its own, and a counter alone hardly varies those of the first."""

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        commands = super().long_job(size, rng)
        mode = self._contents.modes[-1]  # whose key is still loaded
        for _ in range(_FRESH_COUNTERS if size > _FRESH_COUNTERS * BLOCK else 0):
            # GCM hashes an IV of this length into its counter.
            commands.append(Command(ops.GCM_IV if mode == "gcm" else ops.IV, rng.randbytes(BLOCK)))
            commands.append(Command(ops.ENCRYPT[mode], rng.randbytes(BLOCK), BLOCK))
        return commands
