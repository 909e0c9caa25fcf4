"""The SHA-2 core's reference model."""

import random
from typing import Any

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command
from cryptodse.interfaces.core_model import PublicInput, Shape, random_bytes
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.hashing.model import WHOLE_STATE, HashModel, HashOperations
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.lengths import class_of
from cryptodse.primitives.sha2 import operations as ops
from cryptodse.primitives.sha2.algorithms import HASHES, HMACS
from cryptodse.primitives.sha2.constants import Variant
from cryptodse.primitives.sha2.long_message import LongMessageHash

_WIPE_SHAPE = (ops.WIPE.name, WHOLE_STATE)


def _key_classes(variant: Variant) -> dict[str, range]:
    block = variant.family.block_bytes
    classes = HASHES[variant].length_classes.items()
    return {
        name: sizes for name, sizes in classes if sizes.start <= block and "padding" not in name
    }


class Sha2Model(HashModel):
    """The model of the SHA-2 core, with HMAC.

    After a wipe or a reset a save finds zeros, and a MAC is the same whatever the key was.
    """

    def __init__(self, contents: ops.Contents) -> None:
        starts: dict[Hash, ops.Operation] = {HASHES[v]: ops.START[v] for v in contents.variants}
        super().__init__(
            HashOperations(starts, ops.ABSORB, None, ops.SAVE, ops.RESTORE, contents.saved_bytes)
        )
        self._contents = contents
        self._keyed = contents.keyed
        self._variant_of = {t[v].name: v for v in contents.keyed for t in (ops.KEY, ops.MAC)}
        self._key: bytes | None = None
        self._just_wiped = True
        self._keyless: dict[Command, bytes] = {}
        self._open: list[Command | None] = []  # None stands for a save

    @property
    def shapes(self) -> list[Shape]:
        shapes = [*super().shapes, _WIPE_SHAPE] if self._keyed else super().shapes
        for variant in self._keyed:
            shapes += [(ops.KEY[variant].name, name) for name in _key_classes(variant)]
            shapes += [(ops.MAC[variant].name, name) for name in HASHES[variant].length_classes]
        return shapes

    def public_input(self) -> PublicInput:
        """A saved state's variant, which lies above the count in its last word's first byte."""
        first = 8 * (self._contents.saved_bytes - 4) + ops.COUNT_BITS % 8
        return PublicInput((ops.RESTORE,), range(first, first + ops.VARIANT_BITS), "index")

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        name, length = shape
        if shape == _WIPE_SHAPE:
            variant = rng.choice(self._keyed)
            key = Command(ops.KEY[variant], random_bytes(rng, 20))
            save = Command(ops.SAVE, out_bytes=self._ops.saved_bytes)
            return [key, Command(ops.WIPE), save, self._mac(variant, b"always the same")]
        if (variant := self._variant_of.get(name)) is None:
            return super().job(shape, rng)
        is_key = name == ops.KEY[variant].name
        # Often a whole block, so that every word of the key memory holds a key while it stalls.
        block = variant.family.block_bytes
        any_size = rng.choice((rng.randrange(block), block))
        key_size = rng.choice(_key_classes(variant)[length]) if is_key else any_size
        size = rng.randrange(9) if is_key else rng.choice(HASHES[variant].length_classes[length])
        key = Command(ops.KEY[variant], random_bytes(rng, key_size))
        mac = self._mac(variant, random_bytes(rng, size))
        peek = self._save_and_finish(variant)  # must carry on as a fresh, unkeyed hash
        return rng.choice([[key, mac], [key, *peek, mac], [key, mac, *peek], [key, mac, mac]])

    def jobs_after_reset(self, rng: random.Random) -> list[list[Command]]:
        """A save and a MAC with no key; then the same again after a key and a wipe."""
        if not self._keyed:
            return []
        variant = rng.choice(self._keyed)
        keyless = [
            Command(ops.SAVE, out_bytes=self._ops.saved_bytes),
            self._mac(variant, b"no key"),
        ]
        key = Command(ops.KEY[variant], random_bytes(rng, variant.family.block_bytes))
        return [keyless, [key, self._mac(variant, b"keyed"), Command(ops.WIPE), *keyless]]

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        """Then messages that pass each power of two, with a save and a restore just after."""
        commands = super().long_job(size // 4, rng)
        for bit in range(8, ops.COUNT_BITS + 2):
            variant = rng.choice(self._contents.variants)
            block, upper = variant.family.block_bytes, rng.getrandbits(ops.COUNT_BITS + 1 - bit)
            skipped = (upper << bit + 1 | 1 << bit) - block
            saved = LongMessageHash.of(variant, skipped).saved(self._contents.word_bits)
            commands += [Command(ops.RESTORE, saved), Command(ops.ABSORB, random_bytes(rng, block))]
            commands += self._save_and_finish(variant)
        return commands

    def _save_and_finish(self, variant: Variant) -> list[Command]:
        size = self._ops.saved_bytes
        return [
            Command(ops.SAVE, out_bytes=size),
            Command(ops.RESTORE, bytes(size), replays=1),
            Command(ops.ABSORB, b"abc", variant.digest_bytes, last=True),
        ]

    def _mac(self, variant: Variant, data: bytes) -> Command:
        return Command(ops.MAC[variant], data, variant.digest_bytes, last=len(data) % 2 == 0)

    def commands(self, algorithm: Algorithm, request: Any) -> list[Command] | None:
        for variant in self._keyed:
            if (
                algorithm == HMACS[variant]
                and len(request.key or b"") <= variant.family.block_bytes
            ):
                return [
                    Command(ops.KEY[variant], request.key or b""),
                    self._mac(variant, request.data),
                ]
        return super().commands(algorithm, request)

    def unfinishable(self) -> Command:
        return Command(ops.ABSORB, b"odd")

    def predict(self, command: Command) -> tuple[Shape, bytes | None]:
        name, size = command.operation.name, len(command.data)
        just_wiped, self._just_wiped = self._just_wiped, command.operation == ops.WIPE
        if just_wiped and command.operation == ops.SAVE:
            return (name, WHOLE_STATE), bytes(command.out_bytes)
        if command.operation == ops.WIPE:
            self._key = None
            return _WIPE_SHAPE, b""
        if command.operation == ops.RESTORE and not command.replays:
            self.begin(LongMessageHash.from_saved(command.data))
            return (name, WHOLE_STATE), b""
        if (variant := self._variant_of.get(name)) is None:
            if command.operation == ops.SAVE:
                self._open.append(None)
            return super().predict(command)
        self.begin(HASHES[variant])
        if command.operation == ops.KEY[variant]:
            self._key = command.data
            return (name, class_of(size, _key_classes(variant))), b""
        shape = (name, class_of(size, HASHES[variant].length_classes))
        if self._key is not None:
            return shape, HMACS[variant].reference(KeyedRequest(command.data, key=self._key))
        if command not in self._keyless:
            self._open.append(command)
        return shape, self._keyless.get(command)

    def learn(self, output: bytes) -> None:
        if command := self._open.pop(0):
            self._keyless[command] = output
        else:
            super().learn(output)
