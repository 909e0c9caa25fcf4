"""The commands of a core for a user's own AEAD or MAC. Both take only whole messages."""

import random
from abc import abstractmethod
from dataclasses import dataclass, replace

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Command, Operation
from cryptodse.interfaces.core_model import CoreModel, Shape, random_bytes
from cryptodse.interfaces.design import Sources
from cryptodse.kinds.keyed.kind import SHARED_C
from cryptodse.kinds.keyed.request import KeyedRequest
from cryptodse.kinds.lengths import class_of, length_classes
from cryptodse.resources import read_files
from cryptodse.user.algorithms import OwnAead, OwnKeyed, OwnMac
from cryptodse.user.commands.command_set import CommandSet
from cryptodse.user.primitive import C_FOLDER

KEY = Operation(name="key", code=0)
MAC = Operation(name="mac", code=1)
SEAL = Operation(name="seal", code=1)
OPEN = Operation(name="open", code=2)
AAD = Operation(name="aad", code=3)
TAG = Operation(name="tag", code=5)
_TEXT_CODE = 4
_WHOLE = "whole"  # the class of an input that has only one length


@dataclass(frozen=True)
class MacCommands(CommandSet):
    """A key, and then any number of messages, each answered with its tag."""

    algorithm: OwnMac

    @property
    def operations(self) -> tuple[Operation, ...]:
        return KEY, MAC

    def model(self) -> CoreModel:
        return _MacModel(self.algorithm)

    def driver(self) -> Sources:
        return _driver(self.algorithm, "mac")


@dataclass(frozen=True)
class AeadCommands(CommandSet):
    """A key, and for each message: `seal` or `open` with the nonce, then `aad`, `text` and `tag`.

    The core takes `window` bytes of text before it needs any output drained. It gives the tag in
    both directions, and the driver compares it.
    """

    algorithm: OwnAead
    window: int

    @property
    def text(self) -> Operation:
        return Operation(name="text", code=_TEXT_CODE, window=self.window, step=self.window)

    @property
    def operations(self) -> tuple[Operation, ...]:
        return KEY, SEAL, OPEN, AAD, self.text, TAG

    def model(self) -> CoreModel:
        return _AeadModel(self.algorithm, self.text)

    def driver(self) -> Sources:
        return _driver(self.algorithm, "seal", "open")


def _driver(algorithm: OwnKeyed, *methods: str) -> Sources:
    rules = algorithm.rules
    descriptor = algorithm.descriptor(
        {name: f"core_{name}" for name in ("load", *methods)} | {"wipe": "wipe"}
    )
    sizes = {"key_bytes": rules.key_bytes or 0, "mac_bytes": rules.mac_bytes}
    return {
        "algorithms.h": header(descriptor),
        "sizes.h": header(defines(sizes)),
        **read_files(SHARED_C, "engine_key.h"),
        **read_files(C_FOLDER, "stream_keyed.c"),
    }


class _KeyedModel(CoreModel):
    def __init__(self, algorithm: OwnKeyed) -> None:
        self._algorithm = algorithm
        self._lengths = length_classes(algorithm.block_bytes)
        self._key = b""

    @abstractmethod
    def _message(self, shape: Shape, key: bytes, rng: random.Random) -> list[Command]:
        """The commands of one message, among them one of this shape if there is such."""

    def job(self, shape: Shape, rng: random.Random) -> list[Command]:
        """Sometimes with a second message, which shows that the core keeps its key."""
        key = random_bytes(rng, self._algorithm.rules.key_bytes or 0)
        commands = [Command(KEY, key, last=True), *self._message(shape, key, rng)]
        if rng.randrange(3) == 2:
            commands += self._message(rng.choice(self.shapes), key, rng)
        return commands

    def _size(self, part: str, shape: Shape, rng: random.Random) -> int:
        """Of the shape's class if the shape is about that part, and otherwise of any."""
        lengths = self._lengths[shape[1] if shape[0] == part else rng.choice([*self._lengths])]
        return rng.choice(lengths)


class _MacModel(_KeyedModel):
    @property
    def shapes(self) -> list[Shape]:
        return [(KEY.name, _WHOLE), *((MAC.name, length) for length in self._lengths)]

    def _message(self, shape: Shape, key: bytes, rng: random.Random) -> list[Command]:
        return [self._mac(random_bytes(rng, self._size(MAC.name, shape, rng)))]

    def _mac(self, message: bytes) -> Command:
        return Command(MAC, message, self._algorithm.rules.mac_bytes, last=True)

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        return [*self.job((KEY.name, _WHOLE), rng), self._mac(random_bytes(rng, size))]

    def commands(self, algorithm: Algorithm, request: KeyedRequest) -> list[Command]:
        return [Command(KEY, request.key or b"", last=True), self._mac(request.data)]

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        if command.operation == KEY:
            self._key = command.data
            return (KEY.name, _WHOLE), b""
        tag = self._algorithm.reference(KeyedRequest(command.data, key=self._key))
        return (MAC.name, class_of(len(command.data), self._lengths)), tag


@dataclass(frozen=True)
class _Ciphertext(Command):
    """It knows its plaintext, since a reference cannot decrypt before it has seen the tag."""

    plaintext: bytes = b""


class _AeadModel(_KeyedModel):
    def __init__(self, algorithm: OwnAead, text: Operation) -> None:
        super().__init__(algorithm)
        self._text = text
        (self._tag_bytes,) = algorithm.rules.tag_sizes
        self._direction, self._sealing, self._tag = SEAL, KeyedRequest(b""), b""

    @property
    def shapes(self) -> list[Shape]:
        shapes = [(KEY.name, _WHOLE)]
        for direction in (SEAL.name, OPEN.name):
            shapes += [(direction, _WHOLE), (f"{direction} tag", _WHOLE)]
            parts = (f"{direction} aad", f"{direction} text")
            shapes += [(part, length) for part in parts for length in self._lengths]
        return shapes

    def _message(self, shape: Shape, key: bytes, rng: random.Random) -> list[Command]:
        direction = OPEN if shape[0].startswith(OPEN.name) else SEAL
        sizes = (self._size(f"{direction.name} {part}", shape, rng) for part in ("aad", "text"))
        return self._random_message(direction, key, *sizes, rng=rng)

    def _random_message(
        self,
        direction: Operation,
        key: bytes,
        aad_bytes: int,
        text_bytes: int,
        *,
        rng: random.Random,
    ) -> list[Command]:
        iv = random_bytes(rng, self._algorithm.rules.usual_iv_bytes)
        aad, plaintext = random_bytes(rng, aad_bytes), random_bytes(rng, text_bytes)
        text = Command(self._text, plaintext, text_bytes, last=True)
        if direction == OPEN:
            sealed = self._algorithm.reference(KeyedRequest(plaintext, key=key, iv=iv, aad=aad))
            text = _Ciphertext(
                self._text, sealed[:text_bytes], text_bytes, True, plaintext=plaintext
            )
        return self._around(text, direction, iv, aad)

    def _around(self, text: Command, direction: Operation, iv: bytes, aad: bytes) -> list[Command]:
        opening = [Command(direction, iv, last=True), Command(AAD, aad, last=True)]
        return [*opening, text, Command(TAG, out_bytes=self._tag_bytes, last=True)]

    def long_job(self, size: int, rng: random.Random) -> list[Command]:
        job = self.job((KEY.name, _WHOLE), rng)
        direction = rng.choice((SEAL, OPEN))
        return job + self._random_message(direction, job[0].data, size // 8, size, rng=rng)

    def commands(self, algorithm: Algorithm, request: KeyedRequest) -> list[Command]:
        data = request.data[: -self._tag_bytes] if request.decrypt else request.data
        text = Command(self._text, data, len(data), last=True)
        direction = OPEN if request.decrypt else SEAL
        message = self._around(text, direction, request.iv or b"", request.aad or b"")
        return [Command(KEY, request.key or b"", last=True), *message]

    def answer(self, algorithm: Algorithm, request: KeyedRequest, output: bytes) -> bytes:
        if not request.decrypt:
            return output
        text, tag = output[: -self._tag_bytes], output[-self._tag_bytes :]
        return request.opened(text, accepted=request.data.endswith(tag))

    def predict(self, command: Command) -> tuple[Shape, bytes]:
        operation, data = command.operation, command.data
        if operation == KEY:
            self._key = data
            return (KEY.name, _WHOLE), b""
        if operation in (SEAL, OPEN):
            self._direction, self._sealing = operation, KeyedRequest(b"", key=self._key, iv=data)
            return (operation.name, _WHOLE), b""
        part = f"{self._direction.name} {operation.name}"
        if operation == TAG:
            return (part, _WHOLE), self._tag
        shape = (part, class_of(len(data), self._lengths))
        if operation == AAD:
            self._sealing = replace(self._sealing, aad=data)
            return shape, b""
        plaintext = command.plaintext if isinstance(command, _Ciphertext) else data
        sealed = self._algorithm.reference(replace(self._sealing, data=plaintext))
        self._tag = sealed[len(data) :]
        return shape, plaintext if self._direction == OPEN else sealed[: len(data)]
