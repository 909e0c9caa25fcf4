"""Put together the C calls for public-key requests."""

from cryptodse.interfaces.calls import Buffer, Call, CallSequence, Status, Symbol
from cryptodse.kinds.public_key.kind import PRIVATE_KEY_HANDLE
from cryptodse.kinds.public_key.request import PublicKeyRequest
from cryptodse.kinds.public_key.sizes import Sizes


class Script:
    """Calls on one algorithm, whose buffers lie `misalign` bytes past a word."""

    def __init__(self, symbol: Symbol, sizes: Sizes, misalign: int = 0) -> None:
        self._symbol, self._sizes, self._misalign = symbol, sizes, misalign
        self._calls: list[Call] = []
        self._outputs: list[Buffer] = []
        self._erased: list[Buffer] = []

    def call_sequence(self) -> CallSequence:
        return CallSequence(tuple(self._calls), tuple(self._outputs), tuple(self._erased))

    def call(
        self, function: str, *arguments: int | Buffer | Symbol, returns: int = Status.OK
    ) -> None:
        self._calls.append(Call(function, arguments, returns))

    def given(self, name: str, data: bytes) -> tuple[Buffer, int]:
        return Buffer.holding(name, data, self._misalign), len(data)

    def output(self, name: str, size: int, holding: bytes = b"") -> Buffer:
        self._outputs.append(Buffer(name, size, holding, misalign=self._misalign))
        return self._outputs[-1]

    def handle(self) -> Buffer:
        return Buffer.of_type("private key", PRIVATE_KEY_HANDLE, working=True)

    def load(self, secret: bytes, key: Buffer | None = None, returns: int = Status.OK) -> Buffer:
        key = key or self.handle()
        given = self.given("secret", secret)
        self.call("cdse_private_key_load", key, self._symbol, *given, returns=returns)
        return key

    def wipe(self, key: Buffer) -> None:
        self.call("cdse_private_key_wipe", key)
        self.expect_erased(key)

    def expect_erased(self, key: Buffer) -> None:
        self._erased.append(key)

    def perform(
        self,
        request: PublicKeyRequest,
        returns: int = Status.OK,
        *,
        key: Buffer | None = None,
        digest: bytes | None = None,
    ) -> None:
        """It loads the request's key, unless it is given a handle. A `digest` replaces the data."""
        sizes, suffix = self._sizes, "" if digest is None else "_digest"
        data = self.given("input", request.data if digest is None else digest)
        if request.action == "verify":
            public_key = self.given("public key", request.public_key)
            signature = self.given("signature", request.signature)
            arguments = (self._symbol, *public_key, *data, *signature)
        elif request.action == "keygen":
            random, public_key = (
                self.given("random", request.private_key),
                self.output("public key", sizes.public),
            )
            arguments = (key or self.handle(), self._symbol, *random, public_key)
        elif request.action == "sign":
            salt, signature = (
                self.given("salt", request.salt),
                self.output("signature", sizes.signature),
            )
            arguments = (key or self.load(request.private_key), *data, *salt, signature)
        else:
            shared = self.output("shared secret", sizes.shared)
            arguments = (key or self.load(request.private_key), *data, shared)
        self.call(f"cdse_{request.action}{suffix}", *arguments, returns=returns)
