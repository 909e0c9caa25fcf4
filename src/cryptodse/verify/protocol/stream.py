"""The stream handshake."""

from typing import ClassVar

from cryptodse.verify.protocol.checker import Checker, Sample


class StreamChecker(Checker):
    """Holds a stream against the core contract's handshake."""

    rules: ClassVar = {
        "stream.reset": "valid is low in reset",
        "stream.valid-holds": "valid stays up until the beat is taken",
        "stream.payload-holds": "the payload holds until the beat is taken",
        "stream.independent": "valid does not wait for ready",
        "stream.drained": "no beat is left on offer at the end",
    }
    handshakes = ("valid", "ready")

    @staticmethod
    def is_moving(now: Sample) -> bool:
        return bool(now.valid and now.ready)

    def reset(self) -> None:
        super().reset()
        self._stalled: int | None = None

    def step(self, now: Sample, *, owed: bool = False) -> None:
        if self._stalled is not None:
            self._require("stream.valid-holds", now.valid)
            self._require("stream.payload-holds", not now.valid or now.payload == self._stalled)
        if now.valid or owed:
            self._require_independent(
                "stream.independent", valid=now.valid, ready=now.ready, owed=owed
            )
        self._stalled = now.payload if now.valid and not now.ready else None

    def step_in_reset(self, now: Sample) -> None:
        self._require("stream.reset", not now.valid)

    def finish(self) -> None:
        self._require("stream.drained", self._stalled is None)
