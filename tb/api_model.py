"""A model of the C API on hashlib and PyCryptodome, as a state machine for Hypothesis.

Each rule records one call, with the status and the output that the model expects. The calls then
run on the simulated chip as one sequence. There are only a few contexts and key handles, so each is
often reused while it is live, and they start as uninitialised memory.
"""

import hashlib
import hmac
import random
import struct
from dataclasses import dataclass, replace

from Crypto.Cipher import AES
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Status, Symbol
from cryptodse.kinds.hashing.kind import CONTEXT
from cryptodse.kinds.keyed.kind import CIPHER_CONTEXT, KEY_HANDLE

HASHES = {"sha_256": hashlib.sha256, "sha3_256": hashlib.sha3_256, "shake128": hashlib.shake_128}
XOF, HMAC = "shake128", "hmac_sha_256"
AEADS = ("aes_128_gcm", "aes_128_ccm")
KEYED = (*AEADS, HMAC, "aes_128_ctr", "aes_128_cbc", "aes_128_ecb")
FUNCTIONS = (
    *("hash", *(f"hash_{n}" for n in ("init", "update", "squeeze", "final", "clone", "release"))),
    *("key_load", "key_wipe", "encrypt", "decrypt", "seal", "open", "mac"),
    *("call_detached", "seal_detached", "open_detached"),
    *(f"cipher_{n}" for n in ("init", "aad", "update", "final", "check", "release")),
)
SYMBOLS = frozenset(f"cdse_{name}" for name in (*FUNCTIONS, *HASHES, *KEYED))

places = st.integers(0, 2)
sizes = st.sampled_from([64, 1, 16, 0, 7, 15, 33, 137, 200])
hashes = st.sampled_from([*HASHES])


@dataclass
class Hashing:
    algorithm: str
    message: bytes = b""
    squeezed: int | None = None

    def output(self, size):
        """The digest, or an XOF's next bytes."""
        state = HASHES[self.algorithm](self.message)
        if self.algorithm != XOF:
            return state.digest()
        start = self.squeezed or 0
        self.squeezed = start + size
        return state.digest(start + size)[start:]


@dataclass(frozen=True)
class Key:
    algorithm: str
    secret: bytes
    tag_bytes: int

    @property
    def mode(self):
        return self.algorithm.rpartition("_")[2]

    @property
    def block(self):
        """What the text's length must be a multiple of."""
        return 16 if self.mode in ("ecb", "cbc") else 1

    def encrypt(self, iv, aad, text):
        """The ciphertext and the tag."""
        if self.algorithm in AEADS:
            mode = AES.MODE_GCM if self.mode == "gcm" else AES.MODE_CCM
            aead = AES.new(self.secret, mode, nonce=iv, mac_len=self.tag_bytes)
            return aead.update(aad).encrypt_and_digest(text)
        options = {"ecb": {}, "cbc": {"iv": iv}, "ctr": {"nonce": b"", "initial_value": iv}}
        mode = getattr(AES, f"MODE_{self.mode.upper()}")
        return AES.new(self.secret, mode, **options[self.mode]).encrypt(text), b""


@dataclass
class Message:
    """What a cipher is still to take and to give."""

    key_place: int
    key: Key
    decrypts: bool
    iv: bytes
    aad: bytes
    text: bytes
    result: bytes
    tag: bytes
    held: int = 0  # bytes taken, of a block that is not yet given


class ApiModel(RuleBasedStateMachine):
    def __init__(self, simulate):
        """`simulate` runs a sequence, and returns its outputs."""
        super().__init__()
        self._simulate = simulate
        self._rng = random.Random(0)
        self._calls, self._expected = [], {}
        self._contexts = [Buffer.of_type("context", CONTEXT) for _ in range(3)]
        self._handles = [Buffer.of_type("key handle", KEY_HANDLE) for _ in range(3)]
        self._ciphers = [Buffer.of_type("cipher context", CIPHER_CONTEXT) for _ in range(3)]
        # By place. What is missing is uninitialised, and what is `None` is closed.
        self.hashing: dict[int, Hashing | None] = {}
        self.keys: dict[int, Key | None] = {}
        self.messages: dict[int, Message | None] = {}

    def _call(self, name, *arguments, returns=Status.OK):
        self._calls.append(Call(f"cdse_{name}", arguments, returns))

    def _input(self, data):
        return Buffer.holding("input", data, self._rng.randrange(4))

    def _output(self, expected):
        name = f"an output of call {len(self._calls) + 1}"
        buffer = Buffer(name, len(expected), misalign=self._rng.randrange(4))
        self._expected[buffer] = expected
        return buffer

    @staticmethod
    def _among(known, place):
        """Some place that is not uninitialised."""
        return sorted(known)[place % len(known)]

    def teardown(self):
        """Ends whatever is live, so that any damage to it shows."""
        for place in range(len(self.hashing)):
            self.hash_final(place, 9)
        for place in range(len(self.messages)):
            self.cipher_end(place, forges=False)
        if self._calls:
            outputs = self._simulate(CallSequence(tuple(self._calls), tuple(self._expected)))
            for (buffer, expected), output in zip(self._expected.items(), outputs, strict=True):
                assert output.hex() == expected.hex(), buffer.name

    # Hashes

    @rule(algorithm=hashes, size=sizes)
    def hash(self, algorithm, size):
        message = self._rng.randbytes(size)
        out = self._output(Hashing(algorithm, message).output(40))
        self._call("hash", Symbol(f"cdse_{algorithm}"), self._input(message), size, out, out.size)

    @rule(place=places, algorithm=hashes, size=st.none() | sizes)
    def hash_init(self, place, algorithm, size):
        """Usually with a first part, which is what takes a context to its engine."""
        self.hashing[place] = Hashing(algorithm)
        self._call("hash_init", self._contexts[place], Symbol(f"cdse_{algorithm}"))
        if size is not None:
            self.hash_update(sorted(self.hashing).index(place), size)

    @precondition(lambda self: self.hashing)
    @rule(place=places, size=sizes)
    def hash_update(self, place, size):
        place, part = self._among(self.hashing, place), self._rng.randbytes(size)
        state, status = self.hashing[place], Status.ERROR_STATE
        if state and state.squeezed is None:
            state.message += part
            status = Status.OK
        self._call("hash_update", self._contexts[place], self._input(part), size, returns=status)

    def _hash_output(self, function, place, size, allowed):
        context = self._contexts[place]
        if allowed:
            out = self._output(self.hashing[place].output(size))
            self._call(function, context, out, out.size)
        else:
            self._call(function, context, self._input(bytes(32)), 32, returns=Status.ERROR_STATE)

    @precondition(lambda self: self.hashing)
    @rule(place=places, size=sizes)
    def hash_squeeze(self, place, size):
        state = self.hashing[place := self._among(self.hashing, place)]
        self._hash_output("hash_squeeze", place, size, state and state.algorithm == XOF)

    @precondition(lambda self: self.hashing)
    @rule(place=places, size=sizes)
    def hash_final(self, place, size):
        place = self._among(self.hashing, place)
        self._hash_output("hash_final", place, size, self.hashing[place])
        self.hashing[place] = None

    @precondition(lambda self: self.hashing)
    @rule(copy=places, place=places)
    def hash_clone(self, copy, place):
        state = self.hashing[place := self._among(self.hashing, place)]
        if state:
            self.hashing[copy] = replace(state)
        status = Status.OK if state else Status.ERROR_STATE
        self._call("hash_clone", self._contexts[copy], self._contexts[place], returns=status)

    @precondition(lambda self: self.hashing)
    @rule(place=places)
    def hash_release(self, place):
        self.hashing[place := self._among(self.hashing, place)] = None
        self._call("hash_release", self._contexts[place])

    # Keys

    def _release_messages_of(self, key_place):
        for index, place in enumerate(sorted(self.messages)):
            if (message := self.messages[place]) and message.key_place == key_place:
                self.cipher_release(index)

    @rule(place=places, algorithm=st.sampled_from(KEYED), tag_bytes=st.sampled_from([16, 8]))
    def key_load(self, place, algorithm, tag_bytes):
        self._release_messages_of(place)  # a key must stay as it is until its messages end
        key = Key(algorithm, self._rng.randbytes(16), tag_bytes if algorithm in AEADS else 0)
        self.keys[place] = key
        secret, symbol = self._input(key.secret), Symbol(f"cdse_{algorithm}")
        self._call("key_load", self._handles[place], symbol, secret, 16, key.tag_bytes)

    @precondition(lambda self: self.keys)
    @rule(place=places)
    def key_wipe(self, place):
        self.keys[place := self._among(self.keys, place)] = None
        self._call("key_wipe", self._handles[place])
        for cipher, message in self.messages.items():
            if message and message.key_place == place:
                context = self._ciphers[cipher]
                self._call("cipher_update", context, 0, 0, 0, 0, returns=Status.ERROR_STATE)
        self._release_messages_of(place)

    def _message(self, place, decrypts, aad_bytes, size, iv_bytes):
        key = self.keys[place]
        is_aead = key.algorithm in AEADS
        iv = self._rng.randbytes(iv_bytes if is_aead else 16)
        aad = self._rng.randbytes(aad_bytes if is_aead else 0)
        plain = self._rng.randbytes(size - size % key.block)
        secret, tag = key.encrypt(iv, aad, plain)
        text, result = (secret, plain) if decrypts else (plain, secret)
        return Message(place, key, decrypts, iv, aad, text, result, tag)

    @precondition(lambda self: self.keys)
    @rule(place=places, decrypts=st.booleans(), size=sizes, detached=st.booleans())
    def key_use(self, place, decrypts, size, detached):
        key = self.keys[place := self._among(self.keys, place)]
        handle = self._handles[place]
        if not key:
            self._call("mac", handle, 0, 0, 0, returns=Status.ERROR_STATE)
        elif key.algorithm == HMAC:
            text = self._rng.randbytes(size)
            tag = self._output(hmac.digest(key.secret, text, "sha256"))
            self._call("mac", handle, self._input(text), size, tag)
        else:
            self._whole_message(handle, self._message(place, decrypts, 5, size, 12), detached)

    def _whole_message(self, handle, message, detached):
        iv, aad, size = self._input(message.iv), self._input(message.aad), len(message.text)
        text, result, tag = message.text, message.result, message.tag
        if not tag:
            name = "decrypt" if message.decrypts else "encrypt"
            self._call(name, handle, iv, self._input(text), size, self._output(result))
        elif detached:
            function = Symbol("cdse_open_detached" if message.decrypts else "cdse_seal_detached")
            tag = self._input(tag) if message.decrypts else self._output(tag)
            lengths = Buffer.holding("lengths", struct.pack("<3I", iv.size, aad.size, size))
            buffers = self._input(text), self._output(result), tag
            self._call("call_detached", function, handle, iv, aad, *buffers, lengths)
        else:
            text, result = (text + tag, result) if message.decrypts else (text, result + tag)
            arguments = iv, iv.size, aad, aad.size, self._input(text), size, self._output(result)
            self._call("open" if message.decrypts else "seal", handle, *arguments)

    # Ciphers in parts

    @precondition(lambda self: self.keys)
    @rule(
        place=places,
        key_place=places,
        decrypts=st.booleans(),
        aad_bytes=sizes,
        size=st.sampled_from([250, 48, 0, 21]),
        iv_bytes=st.sampled_from([12, 12, 12, 13]),
    )
    def cipher_init(self, place, key_place, decrypts, aad_bytes, size, iv_bytes):
        key = self.keys[key_place := self._among(self.keys, key_place)]
        start = self._ciphers[place], self._handles[key_place], int(decrypts)
        if not key or key.algorithm == HMAC:
            self._call("cipher_init", *start, 0, 16, 0, 0, returns=Status.ERROR_STATE)
            return
        message = self._message(key_place, decrypts, aad_bytes, size, iv_bytes)
        self.messages[place] = message
        iv = self._input(message.iv)
        self._call("cipher_init", *start, iv, iv.size, len(message.aad), len(message.text))

    @precondition(lambda self: self.messages)
    @rule(parts=st.lists(st.tuples(places, sizes), min_size=1, max_size=4))
    def cipher_parts(self, parts):
        for place, size in parts:
            self._cipher_part(self._among(self.messages, place), size)

    def _cipher_part(self, place, size):
        """Associated data while there is any, and then text."""
        context, message = self._ciphers[place], self.messages[place]
        if not message:
            self._call("cipher_update", context, 0, 0, 0, 0, returns=Status.ERROR_STATE)
        elif message.aad:
            part, message.aad = message.aad[:size], message.aad[size:]
            self._call("cipher_aad", context, self._input(part), len(part))
        else:
            part, message.text = message.text[:size], message.text[size:]
            ready = message.held + len(part)
            message.held = ready % message.key.block
            given = ready - message.held
            out, message.result = self._output(message.result[:given]), message.result[given:]
            count = self._output(struct.pack("<I", given))
            self._call("cipher_update", context, self._input(part), len(part), out, count)

    @precondition(lambda self: self.messages)
    @rule(place=places, forges=st.booleans())
    def cipher_end(self, place, forges):
        message = self.messages[place := self._among(self.messages, place)]
        context = self._ciphers[place]
        while message and (message.aad or message.text):
            self._cipher_part(place, 1000)
        self.messages[place] = None
        if not message:
            self._call("cipher_final", context, 0, returns=Status.ERROR_STATE)
        elif message.decrypts and message.tag:
            tag = self._input(message.tag[:-1] + bytes([message.tag[-1] ^ forges]))
            status = Status.ERROR_TAG if forges else Status.OK
            self._call("cipher_check", context, tag, returns=status)
        else:
            self._call("cipher_final", context, self._output(message.tag))

    @precondition(lambda self: self.messages)
    @rule(place=places)
    def cipher_release(self, place):
        self.messages[place := self._among(self.messages, place)] = None
        self._call("cipher_release", self._ciphers[place])
