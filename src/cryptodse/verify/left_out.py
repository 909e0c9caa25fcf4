"""What a user's core or driver may lack and still pass. A check says what it left out."""

from collections import Counter
from collections.abc import Sequence

from cryptodse.errors import StageError
from cryptodse.firmware.refusals import SECOND_MESSAGE, RefusalError
from cryptodse.sim.system import Completed

_ONE_SHOT = "hashing in parts, as the core takes only whole messages"
_DECRYPTION = {
    "cdse_driver_decrypt": "decryption, as the driver has no cdse_driver_decrypt",
    "cdse_driver_open": "decryption, as the driver has no cdse_driver_open",
}
# Any other refusal is a failure: a driver with cdse_driver_init must also have the rest.
_OPTIONAL = {
    **_DECRYPTION,
    "cdse_driver_init": "hashing in parts, as the driver has no cdse_driver_init",
    "refuse_hash_update": _ONE_SHOT,
    "refuse_hash_output": _ONE_SHOT,
    "cdse_driver_seal_detached": "a detached tag, as the driver has no cdse_driver_seal_detached",
    "cdse_driver_open_detached": "a detached tag, as the driver has no cdse_driver_open_detached",
    "cdse_driver_aead_init": "an AEAD in parts, as the driver has no cdse_driver_aead_init",
    "refuse_aead_in_parts": "an AEAD in parts, as the core takes only whole messages",
    SECOND_MESSAGE: "several messages at once, which the driver refuses",
}


class LeftOut:
    """Counts the jobs that were refused for the lack of something optional."""

    def __init__(self) -> None:
        self.reasons: Counter[str] = Counter()

    def covers(self, outcome: Completed | StageError) -> bool:
        """Whether this is such a job, which is then counted."""
        if isinstance(outcome, RefusalError) and outcome.cause in _OPTIONAL:
            self.reasons[_OPTIONAL[outcome.cause]] += 1
            return True
        return False

    def sift(self, outcomes: Sequence[Completed | StageError]) -> list[Completed | StageError]:
        """The outcomes of the other jobs."""
        return [each for each in outcomes if not self.covers(each)]

    @property
    def decryption(self) -> bool:
        return any(reason in self.reasons for reason in _DECRYPTION.values())

    @property
    def note(self) -> str:
        """For the end of a summary."""
        return "".join(f"; left out: {reason}" for reason in self.reasons)
