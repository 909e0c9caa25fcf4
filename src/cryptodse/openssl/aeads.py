"""One of OpenSSL's contexts for GCM, CCM or ChaCha20-Poly1305, as operations.

An update must give its output at once, though nothing says whether it is the last. Nearly always it
is, so it is tried as a whole message. If more follows, that operation is withdrawn from the
account, and the message is done again in parts.
"""

import hmac
import secrets
from dataclasses import replace
from typing import Self

from cryptodse.interfaces.algorithm import InputError
from cryptodse.interfaces.params import Params
from cryptodse.interfaces.workload import AAD_BYTES, BYTES, IV_BYTES, MAX_PAYLOAD, TAG_BYTES
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.openssl.chips import Chips, Performed
from cryptodse.openssl.keyed import KeyedContext, Output
from cryptodse.openssl.wire import RefusedError, number
from cryptodse.trace.operations import Operation
from cryptodse.trace.planner import Inputs

_FULL_TAG, _OPENSSLS_CCM_TAG, _TLS_NONCE = 16, 12, 12
_SEQUENCE = 8  # the bytes of a record's number, and of the part of its nonce that it carries


class Aead(KeyedContext):
    """`_whole` is the message as it was tried, and `_context` the one in parts."""

    def __init__(self, chips: Chips, algorithm: Keyed) -> None:
        super().__init__(chips, algorithm)
        self._is_ccm = algorithm.rules.iv_limits_length
        self._is_chacha = algorithm.name.startswith("chacha")
        self._tag_bytes = _OPENSSLS_CCM_TAG if self._is_ccm else _FULL_TAG
        self._iv = self._next_iv = self._aad = self._tag = self._tls_aad = b""
        self._parts: tuple[bytes, ...] = ()
        self._whole: Performed | None = None
        self._context = 0

    def start(self, encrypts: bool, secret: bytes, iv: bytes) -> None:
        self._abandon()
        super().start(encrypts, secret, iv)
        self._iv = iv or self._iv

    def set(self, parameters: dict[str, bytes]) -> None:
        if "tag" in parameters:
            self._tag = parameters["tag"]
        if self._is_ccm:
            self._tag_bytes = (
                len(parameters.get("tag", b""))
                or number(parameters.get("tag#", b""))
                or self._tag_bytes
            )
        self._tls_aad = parameters.get("tlsaad", self._tls_aad)
        if fixed := parameters.get("tlsivfixed"):
            self._iv = self._next_iv = fixed + secrets.token_bytes(max(0, _TLS_NONCE - len(fixed)))
        if invocation := parameters.get("tlsivinv"):
            self._abandon()
            self._iv = self._next_iv[: -len(invocation)] + invocation

    def get(self, name: str, room: int) -> bytes:
        if name == "tlsivgen":
            self._abandon()
            return self._generate_iv()[-room:]
        if name == "updated-iv":
            return self._iv
        if not (self._encrypts and self._tag) or self._context:
            raise RefusedError("there is no tag yet")
        return self._tag[:room]

    def update(self, data: bytes | None, *, has_output: bool) -> Output:
        if data is None:  # CCM is told its length
            return Output.of(b"")
        if self._tls_aad:
            return self._tls_record(data)
        if not has_output:
            self._aad += data
            return Output(b"", len(data))
        if self._is_ccm:
            text, self._parts = self._as_whole(data), (data,)
            return Output.of(text)
        pieces = (
            data[start : start + MAX_PAYLOAD // 2]
            for start in range(0, len(data), MAX_PAYLOAD // 2)
        )
        return Output.of(b"".join(map(self._text, pieces)))

    def crypt(self, data: bytes | None, *, has_output: bool) -> Output:
        if data is None and (has_output or not self._is_ccm):
            return self.finish()
        return self.update(data, has_output=has_output)

    def finish(self) -> Output:
        try:
            if not (self._encrypts or self._tag):
                raise RefusedError("no tag has been set")
            if not self._parts and self._may_be_whole:
                self._as_whole(b"")
            elif not self._whole:
                self._end_parts()
        finally:
            self._abandon()
            if not self._encrypts:
                self._tag = b""
        return Output.of(b"")

    def copy(self) -> Self:
        other = super().copy()
        other._context = 0
        return other

    def release(self) -> None:
        self._abandon()
        super().release()

    @property
    def _may_be_whole(self) -> bool:
        return self._encrypts or len(self._tag) in self._algorithm.rules.tag_sizes

    def _abandon(self) -> None:
        context, self._context, self._whole, self._parts, self._aad = (
            self._context,
            0,
            None,
            (),
            b"",
        )
        if context:
            self._chips.perform(Operation("release", self._algorithm, context))

    def _generate_iv(self) -> bytes:
        self._iv, count = self._next_iv, int.from_bytes(self._next_iv[-_SEQUENCE:]) + 1
        self._next_iv = self._iv[:-_SEQUENCE] + (count % (1 << 64)).to_bytes(_SEQUENCE)
        return self._iv

    def _operation(self, verb: str, size: int, tag_bytes: int) -> Operation:
        sizes = {
            BYTES: size,
            AAD_BYTES: len(self._aad),
            IV_BYTES: len(self._iv),
            TAG_BYTES: tag_bytes,
        }
        try:
            self._algorithm.rules.check(self._algorithm.name, Params().updated(sizes))
        except InputError as error:
            raise RefusedError(str(error)) from None
        key = self._loaded(tag_bytes)
        return Operation(
            verb,
            self._algorithm,
            key=key,
            bytes=size,
            aad_bytes=len(self._aad),
            iv_bytes=len(self._iv),
        )

    def _as_whole(self, text: bytes) -> bytes:
        inputs = Inputs(text, iv=self._iv, aad=self._aad)
        if self._encrypts:
            sealed = self._chips.perform(
                self._operation("seal", len(text), self._tag_bytes), inputs
            )
            output, self._tag = sealed[: len(text)], sealed[len(text) :]
        else:
            opening = self._operation("open", len(text), len(self._tag))
            output = self._chips.perform(opening, replace(inputs, data=text + self._tag))
        self._whole = self._chips.latest
        return output

    def _text(self, data: bytes) -> bytes:
        if not self._parts and self._may_be_whole:
            try:
                output, self._parts = self._as_whole(data), (data,)
                return output
            except RefusedError:
                if self._chips.latest.operation.verb != "open":
                    raise
                self._whole = self._chips.latest  # perhaps the tag is only that of a longer message
        self._begin_parts()
        self._parts += (data,)
        return self._part(data)

    def _begin_parts(self) -> None:
        if self._whole:
            self._whole.is_withdrawn, self._whole = True, None
        if self._context:
            return
        beginning = self._operation(
            "begin-sealing" if self._encrypts else "begin-opening", 0, _FULL_TAG
        )
        self._context = self._chips.new_number()
        self._chips.perform(
            replace(beginning, context=self._context), Inputs(iv=self._iv, aad=self._aad)
        )
        for part in self._parts:
            self._part(part)

    def _part(self, data: bytes) -> bytes:
        return self._chips.perform(
            Operation("update", self._algorithm, self._context, bytes=len(data)), Inputs(data)
        )

    def _end_parts(self) -> None:
        self._begin_parts()
        context, self._context = self._context, 0
        tag = self._chips.perform(Operation("end", self._algorithm, context))
        if self._encrypts:
            self._tag = tag
        elif not hmac.compare_digest(tag[: len(self._tag)], self._tag):
            raise RefusedError("the message is not authentic")

    def _tls_record(self, record: bytes) -> Output:
        """One of TLS 1.2's, which has room for its tag and for any part of its nonce."""
        header, self._tls_aad, fixed = self._tls_aad, b"", self._iv
        carried = b"" if self._is_chacha else record[:_SEQUENCE]
        if len(record) < len(carried) + self._tag_bytes:
            raise RefusedError("the record is too short")
        text, self._tag = record[len(carried) : -self._tag_bytes], record[-self._tag_bytes :]
        if self._is_chacha:
            self._iv = (int.from_bytes(fixed) ^ int.from_bytes(header[:_SEQUENCE])).to_bytes(
                _TLS_NONCE
            )
        else:
            if self._encrypts:
                carried = header[:_SEQUENCE] if self._is_ccm else self._generate_iv()[-_SEQUENCE:]
            self._iv = self._next_iv[:-_SEQUENCE] + carried
        self._aad = header[:-2] + len(text).to_bytes(2)
        try:
            output = self._as_whole(text)
        finally:
            self._iv = fixed
            self._abandon()
        return (
            Output.of(carried + output + self._tag)
            if self._encrypts
            else Output(carried + output, len(text))
        )
