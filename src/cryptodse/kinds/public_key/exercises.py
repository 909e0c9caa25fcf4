"""Tests of the public-key API. One operation takes up to millions of cycles, so each does several
things at once."""

import random
from dataclasses import replace
from typing import TYPE_CHECKING

from cryptodse.interfaces.calls import Buffer, Exercise, Status
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import BYTES, OPERATION
from cryptodse.kinds.public_key.request import Action, PublicKeyRequest
from cryptodse.kinds.public_key.script import Script

if TYPE_CHECKING:
    from cryptodse.kinds.public_key.algorithm import PublicKey


class Exercises:
    """Those of one algorithm."""

    def __init__(self, algorithm: "PublicKey", rng: random.Random) -> None:
        self._algorithm, self._rng, self._sizes = algorithm, rng, algorithm.sizes

    def all(self) -> list[Exercise]:
        algorithm = self._algorithm
        special = algorithm.special_requests(self._rng)
        return [
            self._wrong_calls(),
            self._two_handles(),
            *([self._digests()] if algorithm.signs else [self._in_place()]),
            *(algorithm.exercise(name, request) for name, request in special.items()),
        ]

    def _script(self, misalign: int = 0) -> Script:
        return Script(self._algorithm.symbol, self._sizes, misalign)

    def _request(self, action: Action) -> PublicKeyRequest:
        workload = Params().updated({BYTES: self._rng.randrange(200), OPERATION: action})
        return self._algorithm.request(workload, self._rng)

    def _two_handles(self) -> Exercise:
        """The first key still serves after a second is made or loaded, used and wiped."""
        algorithm, script = self._algorithm, self._script(misalign=1)
        request = self._request(algorithm.actions[0])
        key, other = script.load(request.private_key), script.handle()
        secret = algorithm.draw_private_key(self._rng)
        if "keygen" in algorithm.actions:
            script.perform(PublicKeyRequest(b"", "keygen", secret), key=other)
        else:
            script.load(secret, other)
            script.call("cdse_public_key", other, script.output("public key", self._sizes.public))
        script.wipe(other)
        script.perform(request, key=key)
        script.wipe(key)
        expected = algorithm.public_key_of(secret) + algorithm.reference(request)
        return Exercise("two handles, 1 past alignment", script.call_sequence(), expected)

    def _digests(self) -> Exercise:
        algorithm, script = self._algorithm, self._script(misalign=3)
        request = replace(self._request("sign"), salt=self._rng.randbytes(self._sizes.most_salt))
        digest, verifying = algorithm.digest_of(request.data), algorithm.verifying(request)
        script.perform(request, digest=digest)
        script.perform(verifying, digest=digest)
        another = algorithm.digest_of(request.data + b".")
        script.perform(verifying, Status.ERROR_SIGNATURE, digest=another)
        return Exercise("digests, 3 past alignment", script.call_sequence(), verifying.signature)

    def _in_place(self) -> Exercise:
        script, request = self._script(misalign=2), self._request("derive")
        peer_key = script.output("peer's key", len(request.data), request.data)
        script.call(
            "cdse_derive", script.load(request.private_key), peer_key, peer_key.size, peer_key
        )
        expected = self._algorithm.reference(request) + request.data[self._sizes.shared :]
        return Exercise("the secret over the peer's key", script.call_sequence(), expected)

    def _wrong_calls(self) -> Exercise:
        algorithm, sizes, script = self._algorithm, self._sizes, self._script()
        secret, symbol = algorithm.draw_private_key(self._rng), algorithm.symbol
        untouched = Buffer.holding("untouched", bytes(max(sizes.private, sizes.public) + 1))

        def use(key: Buffer, status: Status, *, signs: bool, excess: int = 0) -> None:
            if signs:
                salt = (untouched, sizes.most_salt + excess)
                script.call("cdse_sign", key, untouched, 1, *salt, untouched, returns=status)
                digest = (untouched, sizes.digest + excess, untouched, 0)
                script.call("cdse_sign_digest", key, *digest, untouched, returns=status)
            else:
                peer_key = (untouched, sizes.public + excess)
                script.call("cdse_derive", key, *peer_key, untouched, returns=status)

        key = script.load(secret)
        script.load(secret[1:], key, Status.ERROR_LENGTH)
        use(key, Status.ERROR_LENGTH, signs=algorithm.signs, excess=1)
        use(key, Status.ERROR_STATE, signs=not algorithm.signs)
        refusal = Status.ERROR_LENGTH if algorithm.signs else Status.ERROR_STATE
        for lengths in ((1, 0, 0), (0, 1, 0), (0, 0, 1)):
            right = (sizes.public, sizes.digest, sizes.signature)
            given = [
                each
                for n, extra in zip(right, lengths, strict=True)
                for each in (untouched, n + extra)
            ]
            script.call("cdse_verify_digest", symbol, *given, returns=refusal)
        if "keygen" not in algorithm.actions:
            making = (script.handle(), symbol, untouched, sizes.private, untouched)
            script.call("cdse_keygen", *making, returns=Status.ERROR_STATE)
        script.wipe(key)
        use(key, Status.ERROR_STATE, signs=algorithm.signs)
        script.call("cdse_public_key", key, untouched, returns=Status.ERROR_STATE)
        # More than a mailbox has room for, if a refused key kept its place there.
        for illegal in algorithm.illegal_private_keys(self._rng) * 3:
            key = script.load(illegal, script.load(secret), Status.ERROR_VALUE)
            script.expect_erased(key)
        return Exercise("wrong calls", script.call_sequence(), b"")
