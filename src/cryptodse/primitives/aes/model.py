"""The AES core's reference model."""

import random
from dataclasses import replace

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape, random_bytes
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.lengths import class_of, length_classes
from cryptodse.primitives.aes import operations as ops
from cryptodse.primitives.aes.algorithms import Aes
from cryptodse.primitives.aes.any_cipher import AnyCipher
from cryptodse.primitives.aes.commands import commands_for, key_commands, message_commands
from cryptodse.primitives.aes.operations import AEAD_MODES, BLOCK
from cryptodse.primitives.aes.predictor import AUTHENTIC, Predictor
from cryptodse.primitives.aes.reference import aead, iv_for_counter

_ANY_LENGTH = length_classes(BLOCK) | {"two blocks or more": range(32, 84)}
_BLOCKS = {"empty": range(1), "one block": range(16, 17), "two blocks or more": range(32, 97, 16)}
_GCM_IVS = {"short": range(1, 12), "96 bits": range(12, 13), "long": range(13, 50)}
_TAGS = {"truncated": range(4, 16, 2), "whole": range(16, 17)}
_ONE_BLOCK = {"one block": range(16, 17)}


class AesModel(CoreModel):
    """The model of the AES core, with any of its modes.

    After a wipe or a reset, an output may be anything, but must be the same whatever the key was.
    With `resets_as_wipe`, it must also be the same after the one as after the other.
    """

    length_registers = ("modes.aad_bytes", "modes.text_bytes")

    def __init__(
        self, contents: ops.Contents, own: AnyCipher | None = None, *, resets_as_wipe: bool = False
    ) -> None:
        self._resets_as_wipe = resets_as_wipe
        self._own = own
        self._contents = contents
        self._predictor = Predictor(own)
        self._since_wipe: tuple[Command, ...] | None = None
        if resets_as_wipe:
            self._since_wipe = (Command(ops.WIPE),)
        self._keyless: dict[tuple[Command, ...], bytes] = {}
        self._open: list[tuple[Command, ...]] = []

    def _classes(self, operation: Operation) -> dict[str, range]:
        mode = operation.name.partition("-")[0]
        if operation in (ops.KEY, ops.TWEAK_KEY):
            return {f"{8 * size} bits": range(size, size + 1) for size in self._contents.key_sizes}
        fixed = dict.fromkeys((ops.IV, ops.TWEAK, ops.CCM_IV), _ONE_BLOCK)
        fixed |= {ops.WIPE: {"empty": range(1)}, ops.GCM_IV: _GCM_IVS, ops.TAG: _TAGS}
        if operation in fixed:
            return fixed[operation]
        if mode == "xts":
            return {name: sizes for name, sizes in _ANY_LENGTH.items() if sizes.start >= BLOCK}
        return _BLOCKS if mode in ("ecb", "cbc") else _ANY_LENGTH

    @property
    def shapes(self) -> list[Shape]:
        return [
            (operation.name, name)
            for operation in self._contents.operations
            for name in (
                ("authentic", "forged") if operation == ops.CHECK else self._classes(operation)
            )
        ]

    def predict(self, command: Command) -> tuple[Shape, bytes | None]:
        operation = command.operation
        if operation in (ops.WIPE, ops.KEY):
            self._since_wipe = () if operation == ops.WIPE else None
        if self._since_wipe is None:
            output = self._predictor.output(command)
        else:
            self._since_wipe += (command,)
            output = self._keyless.get(self._since_wipe) if command.out_bytes else b""
            if output is None:
                self._open.append(self._since_wipe)
        if operation == ops.CHECK:
            return (operation.name, "authentic" if output == AUTHENTIC else "forged"), output
        size = command.out_bytes if operation == ops.TAG else len(command.data)
        return (operation.name, class_of(size, self._classes(operation))), output

    def learn(self, output: bytes) -> None:
        self._keyless[self._open.pop(0)] = output

    def commands(self, algorithm: Algorithm, request: KeyedRequest) -> list[Command] | None:
        return commands_for(algorithm.mode, request) if isinstance(algorithm, Aes) else None

    def answer(self, algorithm: Algorithm, request: KeyedRequest, output: bytes) -> bytes:
        if not (request.decrypt and request.tag_bytes):
            return output
        return request.opened(output[:-4], accepted=output[-4:] == AUTHENTIC)

    def input_sizes(self) -> dict[Operation, tuple[int, ...]]:
        return dict.fromkeys((ops.KEY, ops.TWEAK_KEY), self._contents.key_sizes)

    def unfinishable(self) -> Command:
        return Command(ops.WIPE, bytes(40))

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        contents = self._contents
        operation = next(each for each in contents.operations if each.name == shape[0])
        mode = rng.choice(
            [m for m in contents.modes if operation in contents.operations_of(m)] or contents.modes
        )
        size = 0 if operation == ops.CHECK else rng.choice(self._classes(operation)[shape[1]])
        is_key = operation in (ops.KEY, ops.TWEAK_KEY)
        key = self._key(mode, size if is_key else rng.choice(contents.key_sizes), rng)
        if operation == ops.WIPE:
            fixed = self._message(mode, bytes(len(key)), random.Random(0), ops.ENCRYPT[mode], 32)
            return [*key_commands(mode, key), Command(ops.WIPE), *fixed]
        wanted = self._message(mode, key, rng, operation, size, forged=shape[1] == "forged")
        # Often a second message follows under the same key, in either direction.
        more = self._message(mode, key, rng, ops.KEY, 0) if rng.randrange(3) == 2 else []
        keys = key_commands(mode, key)
        if mode != "xts" and "xts" in contents.modes and rng.randrange(3) == 2:
            # A key of any size in the other slot must leave this one alone.
            keys.append(Command(ops.TWEAK_KEY, random_bytes(rng, rng.choice(contents.key_sizes))))
        return [*keys, *wanted, *more]

    def jobs_after_reset(self, rng: random.Random) -> list[list[Command]]:
        """A message of each mode with no key; then the same again after a job and a wipe."""
        if not self._resets_as_wipe:
            return []
        keyless = []
        for mode in rng.sample(self._contents.modes, len(self._contents.modes)):
            key = self._key(mode, self._contents.key_sizes[0], rng)  # only shapes the message
            keyless += self._message(mode, key, rng, ops.ENCRYPT[mode], 32)
        keyed = self.job(rng.choice(self.shapes), rng)
        return [keyless, [*keyed, Command(ops.WIPE), *keyless]]

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        commands = []
        for mode in self._contents.modes:
            key = self._key(mode, self._contents.key_sizes[0], rng)
            share = BLOCK * max(1, size // (8 * len(self._contents.modes)) // BLOCK)
            commands += key_commands(mode, key)
            commands += self._message(mode, key, rng, ops.ENCRYPT[mode], share)
            if mode == "gcm":  # it keeps that length until its tag
                commands += self._message(mode, key, rng, ops.AAD, size // 8)
        return commands

    def overlong(self, size: int, rng: random.Random) -> list[Command]:
        """GCM has more than its share, since it also keeps the lengths for its tag."""
        modes = self._contents.modes
        choices = [(mode, ops.ENCRYPT[mode]) for mode in modes]
        if "gcm" in modes:
            choices += [("gcm", ops.ENCRYPT["gcm"]), ("gcm", ops.AAD)] * (len(modes) // 2 + 1)
        mode, operation = rng.choice(choices)
        key = self._key(mode, self._contents.key_sizes[0], rng)
        message = self._message(mode, key, rng, operation, 64)
        end = next(n for n, each in enumerate(message) if each.operation == operation)
        out_bytes, unread = {ops.AAD: (0, 0), ops.CMAC: (0, BLOCK)}.get(operation, (32, size - 32))
        cut = replace(message[end], out_bytes=out_bytes, unsent=size - 64, unread=unread)
        return [*key_commands(mode, key), *message[:end], cut]

    def _key(self, mode: str, size: int, rng: random.Random) -> bytes:
        return random_bytes(rng, size * (2 if mode == "xts" else 1))

    def _message(
        self,
        mode: str,
        key: bytes,
        rng: random.Random,
        operation: Operation,
        size: int,
        *,
        forged: bool = False,
    ) -> list[Command]:
        """A message with one command of this operation and size, and the rest at random."""

        def size_for(*candidates: Operation) -> int:
            if operation in candidates:
                return size
            return rng.choice(rng.choice([*self._classes(candidates[0]).values()]))

        encrypt = ops.ENCRYPT[mode]
        decrypt = ops.DECRYPT[mode] if self._contents.can_decrypt(mode) else encrypt
        decrypts = operation in (decrypt, ops.CHECK) or (
            operation not in (encrypt, ops.TAG) and rng.randrange(2) == 1
        )
        request = KeyedRequest(
            random_bytes(rng, size_for(encrypt, decrypt)), key=key, iv=_counter(rng)
        )
        if mode not in AEAD_MODES:
            return message_commands(mode, replace(request, decrypt=decrypts and decrypt != encrypt))
        iv = random_bytes(rng, size_for(ops.GCM_IV) if mode == "gcm" else rng.randrange(7, 14))
        if mode == "gcm" and len(iv) > 12 and rng.randrange(2):
            iv = iv_for_counter(key, _counter(rng), self._own)
        aad = random_bytes(rng, size_for(ops.AAD))
        if mode == "ccm" and operation == ops.AAD:
            aad = bytes(14) + aad  # the first 14 travel with the header
        request = replace(request, iv=iv, aad=aad, tag_bytes=size_for(ops.TAG))
        if decrypts:
            sealed = bytearray(aead(mode, request, self._own) or b"")
            sealed[-1 - rng.randrange(request.tag_bytes or 1)] ^= forged << rng.randrange(8)
            request = replace(request, data=bytes(sealed), decrypt=True)
        return message_commands(mode, request)


def _counter(rng: random.Random) -> bytes:
    """Often one that is about to carry, by any number of bits."""
    ones = rng.choice((0, 32, 128, rng.randrange(129)))
    value = int.from_bytes(random_bytes(rng, BLOCK), "big") | (1 << ones) - 1
    return (value ^ rng.randrange(2)).to_bytes(BLOCK, "big")
