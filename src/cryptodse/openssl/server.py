"""Answer the provider in each process of a command."""

import contextlib
import socketserver
import threading
from collections.abc import Callable
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.openssl import wire
from cryptodse.openssl.aeads import Aead
from cryptodse.openssl.chips import Chips
from cryptodse.openssl.ciphers import Cipher
from cryptodse.openssl.digests import Digest
from cryptodse.openssl.keyed import KeyedContext
from cryptodse.openssl.public_keys import CANDIDATES, OnHostError, PublicKeys, groups_of
from cryptodse.openssl.wire import Answer, RefusedError, Verdict, number
from cryptodse.trace.operations import role_of

# The default provider builds these on whichever hashes and ciphers it can fetch, which are ours.
_BUILT_ON_OTHERS = ("HMAC", "CMAC", "TLS1-PRF", "HKDF", "SCRYPT", "NULL")
_ROLES = {"digest": ("hash",), "cipher": ("cipher", "aead")}


def _first_name(names: bytes) -> str:
    return names.decode().partition(":")[0]


class _Session:
    """One process's contexts, by their addresses. Each `on_` method serves one kind of request."""

    def __init__(self, chips: Chips, public_keys: PublicKeys) -> None:
        self._chips, self._public_keys = chips, public_keys
        self._digests: dict[int, Digest] = {}
        self._ciphers: dict[int, KeyedContext] = {}

    def inherit(self, parent: "_Session") -> None:
        self._digests = {address: each.copy() for address, each in parent._digests.items()}
        self._ciphers = {address: each.copy() for address, each in parent._ciphers.items()}

    def close(self) -> None:
        for address in [*self._digests, *self._ciphers]:
            self.on_free(address)

    def answer(self, method: bytes, address: bytes, *fields: bytes) -> Answer:
        serve: Callable[..., Answer | None] = getattr(self, f"on_{method.decode()}")
        try:
            return serve(number(address), *fields) or [Verdict.DONE]
        except OnHostError as what:
            self._chips.count_on_host(str(what), 0)
            return [Verdict.ON_HOST]
        except (RefusedError, StageError) as error:
            return [Verdict.FAILED, str(error).encode()]

    def _ours(self, names: bytes) -> Algorithm | None:
        """OpenSSL's SHA-512/256 is our sha-512-256."""
        spellings = names.decode().lower().replace("/", "-").split(":")
        return next(filter(None, map(self._chips.algorithms.get, spellings)), None)

    def on_offer(self, _: int, operation: bytes, names: bytes) -> Answer:
        kind, ours = operation.decode(), self._ours(names)
        if _first_name(names) in _BUILT_ON_OTHERS:
            return [Verdict.LEFT_ALONE]
        is_ours = ours is not None and role_of(ours) in _ROLES.get(kind, ())
        return [
            Verdict.DONE
            if is_ours or _first_name(names) in CANDIDATES.get(kind, ())
            else Verdict.ON_HOST
        ]

    def on_count(self, _: int, names: bytes, doing: bytes, size: bytes) -> None:
        self._chips.count_on_host(f"{_first_name(names)} {doing.decode()}".strip(), number(size))

    def _context(self, address: int, names: bytes) -> Digest | KeyedContext:
        algorithm = self._ours(names)
        if isinstance(algorithm, Hash):
            return self._digests.setdefault(address, Digest(self._chips, algorithm))
        assert isinstance(algorithm, Keyed)
        kind = Aead if algorithm.rules.kind == "aead" else Cipher
        return self._ciphers.setdefault(address, kind(self._chips, algorithm))

    def on_set(self, address: int, names: bytes, *fields: bytes) -> None:
        self._context(address, names).set(wire.parameters(fields))

    def on_copy(self, address: int, copy: bytes) -> None:
        if address in self._digests:
            self._digests[number(copy)] = self._digests[address].copy()
        if address in self._ciphers:
            self._ciphers[number(copy)] = self._ciphers[address].copy()

    def on_free(self, address: int) -> None:
        context = self._digests.pop(address, None) or self._ciphers.pop(address, None)
        if context:
            with contextlib.suppress(StageError):  # which is on record
                context.release()

    # Digests

    def _digest(self, address: int) -> Digest:
        if address not in self._digests:
            raise RefusedError("the digest has not been initialised")
        return self._digests[address]

    def on_begin(self, address: int, names: bytes) -> None:
        self._context(address, names).release()

    def on_absorb(self, address: int, data: bytes) -> None:
        self._digest(address).absorb(data)

    def on_digest(self, address: int, room: bytes) -> Answer:
        digest = self._digest(address).digest(number(room))
        return [Verdict.DONE, digest, len(digest)]

    # Ciphers and AEADs

    def _cipher(self, address: int) -> KeyedContext:
        if address not in self._ciphers:
            raise RefusedError("the cipher has not been initialised")
        return self._ciphers[address]

    def on_start(self, address: int, names: bytes, encrypts: bytes, key: bytes, iv: bytes) -> None:
        self._context(address, names)
        self._cipher(address).start(bool(number(encrypts)), key, iv)

    def on_get(self, address: int, name: bytes, room: bytes) -> Answer:
        return [Verdict.DONE, self._cipher(address).get(name.decode(), number(room))]

    def on_update(self, address: int, data: bytes, has_input: bytes, has_output: bytes) -> Answer:
        given = data if number(has_input) else None
        return [
            Verdict.DONE,
            *self._cipher(address).update(given, has_output=bool(number(has_output))),
        ]

    def on_crypt(self, address: int, data: bytes, has_input: bytes, has_output: bytes) -> Answer:
        given = data if number(has_input) else None
        return [
            Verdict.DONE,
            *self._cipher(address).crypt(given, has_output=bool(number(has_output))),
        ]

    def on_finish(self, address: int, *_: bytes) -> Answer:
        return [Verdict.DONE, *self._cipher(address).finish()]

    # Public keys

    def on_keygen(self, _: int, names: bytes, *fields: bytes) -> None:
        self._public_keys.keygen(_first_name(names), groups_of(fields)["key"])

    def on_derive(self, _: int, names: bytes, room: bytes, *fields: bytes) -> Answer:
        return [
            Verdict.DONE,
            self._public_keys.derive(_first_name(names), number(room), groups_of(fields)),
        ]

    def on_sign(
        self, _: int, names: bytes, is_digest: bytes, data: bytes, __: bytes, *fields: bytes
    ) -> Answer:
        signature = self._public_keys.sign(
            _first_name(names), bool(number(is_digest)), data, groups_of(fields)
        )
        return [Verdict.DONE, signature]

    def on_verify(
        self, _: int, names: bytes, is_digest: bytes, data: bytes, signature: bytes, *fields: bytes
    ) -> None:
        self._public_keys.verify(
            _first_name(names), bool(number(is_digest)), data, signature, groups_of(fields)
        )


class Server(socketserver.ThreadingUnixStreamServer):
    """Serves one request at a time, from however many processes."""

    daemon_threads = True

    def __init__(self, socket: Path, chips: Chips) -> None:
        super().__init__(str(socket), _Connection)
        self.lock = threading.Lock()
        self._chips, self._public_keys = chips, PublicKeys(chips)
        self._sessions: list[_Session] = []

    @property
    def was_reached(self) -> bool:
        return bool(self._sessions)

    def open_session(self, parent: int) -> tuple[_Session, int]:
        """Sessions are numbered from 1."""
        session = _Session(self._chips, self._public_keys)
        if parent:
            with contextlib.suppress(StageError):  # which is on record
                session.inherit(self._sessions[parent - 1])
        self._sessions.append(session)
        return session, len(self._sessions)

    def close_sessions(self) -> None:
        with self.lock:
            for session in self._sessions:
                session.close()


class _Connection(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        server = self.server
        assert isinstance(server, Server)
        if not (hello := wire.receive(self.rfile)):
            return
        with server.lock:
            session, own = server.open_session(number(hello[2]))
        with contextlib.suppress(ConnectionError):
            self.wfile.write(wire.encoded([Verdict.DONE, own]))
            while request := wire.receive(self.rfile):
                with server.lock:
                    answer = session.answer(*request)
                self.wfile.write(wire.encoded(answer))
        with server.lock:
            session.close()
