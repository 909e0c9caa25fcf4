"""OBI 1.6 without `rready`. The rules carry the specification's numbers."""

from typing import ClassVar

from cryptodse.verify.protocol.checker import Checker, Sample


class ObiChecker(Checker):
    """Holds an OBI port against its rules."""

    rules: ClassVar = {
        "OBI R-2": "req and rvalid are low in reset",
        "OBI R-3.1": "req and its payload hold until gnt",
        "OBI R-5": "a response follows its grant by at least a cycle",
        "OBI R-6": "every request gets its response",
        "OBI R-9": "the low address bits do not exceed the lowest enabled lane",
        "OBI R-26": "req does not wait for gnt",
    }
    handshakes = ("req", "gnt", "rvalid")

    @staticmethod
    def is_moving(now: Sample) -> bool:
        return bool((now.req and now.gnt) or now.rvalid)

    def reset(self) -> None:
        super().reset()
        self._stalled: tuple[int, ...] | None = None
        self._outstanding = 0

    def step(self, now: Sample, *, owed: bool = False) -> None:
        request = (now.addr, now.we, now.be, now.wdata if now.we else 0) if now.req else None
        if self._stalled:
            self._require("OBI R-3.1", request == self._stalled)
        if now.rvalid:
            self._require("OBI R-5", self._outstanding)
            self._outstanding = max(0, self._outstanding - 1)
        if request:
            self._require("OBI R-9", not now.be & (1 << now.addr % 4) - 1)
            self._outstanding += now.gnt
        self._require_independent("OBI R-26", valid=now.req, ready=now.gnt, owed=owed)
        self._stalled = None if now.gnt else request

    def step_in_reset(self, now: Sample) -> None:
        self._require("OBI R-2", not now.req and not now.rvalid)

    def finish(self) -> None:
        self._require("OBI R-6", not self._outstanding and not self._stalled)
