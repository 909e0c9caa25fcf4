"""The Keccak core's reference model."""

import random
from collections.abc import Collection
from typing import Any

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import PublicInput, Shape, random_bytes
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.model import WHOLE_STATE, HashModel, HashOperations
from cryptodse.primitives.keccak import operations as ops
from cryptodse.primitives.keccak.algorithms import ALGORITHMS
from cryptodse.primitives.keccak.constants import PERMUTATION, STATE_BYTES
from cryptodse.primitives.keccak.reference import permute

_SPONGE_BITS = 3
_PERMUTATION_SHAPE = (ops.PERMUTE.name, WHOLE_STATE)


class KeccakModel(HashModel):
    """The model of the Keccak core: its sponges, and the bare permutation."""

    def __init__(self, built_in: Collection[str], word_bytes: int) -> None:
        starts: dict[Hash, Operation] = {
            algorithm: ops.START[algorithm.name]
            for algorithm in ALGORITHMS
            if isinstance(algorithm, Hash) and algorithm.name in built_in
        }
        sponge = starts, ops.ABSORB, ops.SQUEEZE, ops.SAVE, ops.RESTORE
        super().__init__(HashOperations(*sponge, ops.saved_bytes(word_bytes), word_bytes))
        self._permutes = PERMUTATION in built_in

    @property
    def shapes(self) -> list[Shape]:
        return [*super().shapes, _PERMUTATION_SHAPE] if self._permutes else super().shapes

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        if shape == _PERMUTATION_SHAPE:
            return [Command(ops.PERMUTE, random_bytes(rng, STATE_BYTES), STATE_BYTES)]
        commands = super().job(shape, rng)
        if shape == (ops.RESTORE.name, WHOLE_STATE):
            # One copy straight after another, each of which must start from the first word.
            begin, save, *rest = commands
            restore = Command(ops.RESTORE, bytes(save.out_bytes), replays=1)
            return [begin, save, restore, save, *rest]
        return commands

    def commands(self, algorithm: Algorithm, request: Any) -> list[Command] | None:
        if algorithm.name == PERMUTATION:
            return [Command(ops.PERMUTE, request.data, STATE_BYTES)]
        return super().commands(algorithm, request)

    def public_input(self) -> PublicInput | None:
        """A saved state's header: the sponge, the position in its block, and a flag."""
        if not self._ops.starts:
            return None
        position_bits = (STATE_BYTES // self._ops.word_bytes - 1).bit_length()
        return PublicInput((ops.RESTORE,), range(_SPONGE_BITS + position_bits + 1))

    def unfinishable(self) -> Command:
        return Command(ops.ABSORB, b"odd")

    def predict(self, command: Command) -> tuple[Shape, bytes | None]:
        if command.operation == ops.PERMUTE:
            return _PERMUTATION_SHAPE, permute(command.data)
        return super().predict(command)
