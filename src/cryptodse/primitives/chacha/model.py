"""The ChaCha20-Poly1305 core's reference model."""

import random
import struct
from dataclasses import replace

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape, random_bytes
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.lengths import class_of, length_classes
from cryptodse.primitives.chacha import operations as ops
from cryptodse.primitives.chacha import reference
from cryptodse.primitives.chacha.operations import KEY_BYTES, MAC_BLOCK, STREAM_BLOCK, TAG_BYTES

_TEXTS = (ops.CRYPT, ops.ENCRYPT, ops.DECRYPT)


def _classes(operation: Operation) -> dict[str, range]:
    if operation in ops.INPUT_BYTES:
        size = ops.INPUT_BYTES[operation]
        return {"its length": range(size, size + 1)}
    return length_classes(STREAM_BLOCK if operation in _TEXTS else MAC_BLOCK)


def _command(operation: Operation, data: bytes = b"") -> Command:
    fixed = {ops.TAG: TAG_BYTES, ops.MAC: TAG_BYTES, ops.SAVE: ops.SUM_BYTES}
    return Command(operation, data, len(data) if operation in _TEXTS else fixed.get(operation, 0))


class ChaChaModel(CoreModel):
    """The keys, the counter and Poly1305's sum, which a reset or a wipe leaves at zero."""

    def __init__(self, contents: ops.Contents) -> None:
        self._operations = {each.name: each for each in contents.operations}
        self._erase()

    def _erase(self) -> None:
        self._key = self._mac_key = bytes(KEY_BYTES)
        self._nonce, self._counter, self._sum = bytes(ops.NONCE_BYTES), 0, 0

    def _has(self, operation: Operation) -> bool:
        return operation.name in self._operations

    @property
    def shapes(self) -> list[Shape]:
        return [(name, each) for name, op in self._operations.items() for each in _classes(op)]

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        operation = command.operation
        shape = operation.name, class_of(len(command.data), _classes(operation))
        return shape, self._output(operation, command.data)[: command.out_bytes]

    def _output(self, operation: Operation, data: bytes) -> bytes:
        if operation in (ops.WIPE, ops.KEY, ops.MAC_KEY):
            self._erase()
        match operation:
            case ops.KEY:
                self._key = data
            case ops.MAC_KEY:
                self._mac_key = data
            case ops.IV:
                self._counter, self._nonce = int.from_bytes(data[:4], "little"), data[4:]
            case ops.NONCE:
                self._counter, self._nonce, self._sum = 0, data, 0
                self._mac_key = self._crypt(bytes(KEY_BYTES))
            case ops.AAD:
                self._absorb(data)
            case ops.SAVE:
                return self._sum.to_bytes(ops.SUM_BYTES, "little")
            case ops.RESTORE:
                self._sum = int.from_bytes(data, "little") % (1 << 130) % reference.PRIME
            case ops.CRYPT:
                return self._crypt(data)
            case ops.ENCRYPT:
                return self._absorb(self._crypt(data))
            case ops.DECRYPT:
                return self._crypt(self._absorb(data))
            case ops.TAG:
                self._absorb(data)
                tag = self._sum + int.from_bytes(self._mac_key[16:], "little")
                return (tag % (1 << 128)).to_bytes(TAG_BYTES, "little")
            case ops.MAC:
                return reference.poly1305(self._mac_key, data)
        return b""

    def _crypt(self, data: bytes) -> bytes:
        iv = self._counter.to_bytes(4, "little") + self._nonce
        self._counter += -(-len(data) // STREAM_BLOCK)
        return reference.chacha20(self._key, iv, data)

    def _absorb(self, data: bytes) -> bytes:
        self._sum = reference.polynomial(reference.r_of(self._mac_key), data, self._sum)
        return data

    def commands(self, algorithm: Algorithm, request: KeyedRequest) -> list[Command]:
        key, iv, aad, text = request.key or b"", request.iv or b"", request.aad or b"", request.data
        if algorithm.name == ops.POLY1305:
            return [_command(ops.MAC_KEY, key), _command(ops.MAC, text)]
        if algorithm.name == ops.CHACHA20:
            return [_command(ops.KEY, key), _command(ops.IV, iv), _command(ops.CRYPT, text)]
        if request.decrypt:
            text = text[:-TAG_BYTES]
        return [
            _command(ops.KEY, key),
            _command(ops.NONCE, iv),
            _command(ops.AAD, aad),
            _command(ops.DECRYPT if request.decrypt else ops.ENCRYPT, text),
            _command(ops.TAG, struct.pack("<2Q", len(aad), len(text))),
        ]

    def answer(self, algorithm: Algorithm, request: KeyedRequest, output: bytes) -> bytes:
        if not (request.decrypt and request.tag_bytes):
            return output
        text, tag = output[:-TAG_BYTES], output[-TAG_BYTES:]
        return request.opened(text, accepted=request.data.endswith(tag))

    def input_sizes(self) -> dict[Operation, tuple[int, ...]]:
        return {op: (size,) for op, size in ops.INPUT_BYTES.items() if self._has(op)}

    def unfinishable(self) -> Command:
        return Command(ops.WIPE, out_bytes=4)

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        operation = self._operations[shape[0]]
        size = rng.choice(_classes(operation)[shape[1]])
        if operation == ops.WIPE:
            keyed = self._job_around(rng.choice(self._uses()), 20, rng)
            return [*keyed, _command(ops.WIPE), *self._keyless(rng)]
        return self._job_around(operation, size, rng)

    def _uses(self) -> list[Operation]:
        """The operations that take any length."""
        return [each for each in self._operations.values() if each not in ops.INPUT_BYTES]

    def _job_around(self, operation: Operation, size: int, rng: random.Random) -> list[Command]:
        """A key and a message, with one command of this operation and size."""
        wanted = _command(operation, _awkward_bytes(rng, size))
        if operation in (ops.MAC_KEY, ops.MAC):
            key = _awkward_bytes(rng, KEY_BYTES)
            messages = [wanted] if operation == ops.MAC else []
            messages.append(_command(ops.MAC, _steering(key, rng)))
            return [_command(ops.MAC_KEY, key), *messages]

        key = _command(ops.KEY, random_bytes(rng, KEY_BYTES))
        is_aead = self._has(ops.NONCE)
        if operation == ops.IV or not is_aead:
            first = _command(ops.IV, _counter(rng) + random_bytes(rng, ops.NONCE_BYTES))
            text = wanted if operation == ops.CRYPT else self._any(ops.CRYPT, rng)
            return [key, first, text, self._any(ops.CRYPT, rng)]

        nonce = _command(ops.NONCE, random_bytes(rng, ops.NONCE_BYTES))
        steps = [ops.AAD, *_TEXTS, ops.SAVE, ops.RESTORE]
        middle = [self._any(each, rng) for each in rng.choices(steps, k=rng.randrange(1, 4))]
        if operation in steps:
            middle.insert(rng.randrange(len(middle) + 1), wanted)
        if rng.randrange(4) == 3:  # the sum is brought to the edge of its range, and is saved
            stream = reference.chacha20(key.data, bytes(4) + nonce.data, bytes(KEY_BYTES))
            middle[:0] = [_command(ops.AAD, _steering(stream, rng)), _command(ops.SAVE)]
        messages = [nonce, *middle, self._any(ops.TAG, rng)]
        if rng.randrange(3) == 2:
            messages += [self._any(each, rng) for each in (ops.NONCE, ops.ENCRYPT, ops.TAG)]
        return [key, *messages]

    def _any(self, operation: Operation, rng: random.Random) -> Command:
        size = rng.choice(rng.choice([*_classes(operation).values()]))
        return _command(operation, _awkward_bytes(rng, size))

    def _keyless(self, rng: random.Random) -> list[Command]:
        """Commands whose outputs would show any key or sum that was left."""
        commands = []
        if self._has(ops.TAG):
            commands += [_command(ops.SAVE), self._any(ops.TAG, rng)]
        if self._has(ops.MAC):
            commands.append(_command(ops.MAC, random_bytes(rng, MAC_BLOCK)))
        if self._has(ops.IV):
            commands += [_command(ops.IV, bytes(ops.IV_BYTES)), _command(ops.CRYPT, bytes(8))]
        return commands

    def jobs_after_reset(self, rng: random.Random) -> list[list[Command]]:
        return [self._keyless(rng)]

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        uses = self._uses()
        return [each for op in uses for each in self._job_around(op, size // 4 // len(uses), rng)]

    def overlong(self, size: int, rng: random.Random) -> list[Command]:
        operation = rng.choice(self._uses())
        job = self._job_around(operation, STREAM_BLOCK, rng)
        end = next(
            n
            for n, each in enumerate(job)
            if (each.operation, len(each.data)) == (operation, STREAM_BLOCK)
        )
        read = ops.QUEUE_BYTES if operation in _TEXTS else 0
        unread = size - read if operation in _TEXTS else job[end].out_bytes
        cut = replace(job[end], out_bytes=read, unsent=size - STREAM_BLOCK, unread=unread)
        return [*job[:end], cut]


def _awkward_bytes(rng: random.Random, size: int) -> bytes:
    """Sometimes all ones, along which a carry goes far."""
    return b"\xff" * size if rng.randrange(5) == 4 else random_bytes(rng, size)


def _steering(one_time_key: bytes, rng: random.Random) -> bytes:
    """Blocks that leave Poly1305's sum at an edge of its range."""
    total = rng.choice([*reference.AWKWARD_SUMS.values()])
    r = reference.r_of(one_time_key) or 1
    return reference.blocks_reaching(total, r, random.Random(rng.getrandbits(32)))


def _counter(rng: random.Random) -> bytes:
    """Often one that is about to carry, and never one that a short message takes to its end."""
    ones = (1 << rng.randrange(32)) - 1
    return min(rng.getrandbits(32) | ones, (1 << 32) - 4096).to_bytes(4, "little")
