"""Each operation of the SHA-2 core as a list of steps."""

from dataclasses import dataclass
from enum import Enum, auto

from cryptodse.primitives.sha2 import operations as ops


class Action(Enum):
    """What the core does in one step of an operation."""

    IDLE = auto()
    LOAD_INITIAL = auto()
    ABSORB = auto()  # goes on to the next step only with `last`
    PAD = auto()
    OUTPUT = auto()
    SAVE_STATE = auto()
    SAVE_COUNT = auto()
    RESTORE_STATE = auto()
    RESTORE_COUNT = auto()
    # These use the key memory.
    ERASE = auto()
    COPY_KEY = auto()
    FEED_KEY = auto()
    FEED_DIGEST = auto()
    STASH = auto()
    LOAD_STASHED = auto()


class Area(Enum):
    """Where in the key memory, in units of a state's size. The key takes two."""

    SCRATCH = 0
    INNER = 2
    OUTER = 3


@dataclass(frozen=True)
class Step:
    """One word of the microcode."""

    action: Action
    area: Area = Area.SCRATCH
    xor: int = 0


class Microcode:
    """The steps of all of a core's operations.

    `entries` gives each operation's first step, and `following` each step's successor.
    """

    def __init__(self, contents: ops.Contents) -> None:
        self.steps = [Step(Action.IDLE)]
        self.following = [0]
        self.entries: dict[int, int] = {}
        self.at_reset = 0

        start = self._add(Action.LOAD_INITIAL, Action.ABSORB, Action.PAD, Action.OUTPUT)
        self.entries |= {ops.START[variant].code: start for variant in contents.variants}
        self.entries[ops.ABSORB.code] = start + 1
        self.entries[ops.SAVE.code] = self._add(Action.SAVE_STATE, Action.SAVE_COUNT)
        self.entries[ops.RESTORE.code] = self._add(Action.RESTORE_STATE, Action.RESTORE_COUNT)
        if contents.keyed:
            self._add_hmac(contents)

    def _add_hmac(self, contents: ops.Contents) -> None:
        """Both end by loading the initial value, so that a save finds nothing keyed."""
        key = self._add(
            Action.COPY_KEY,
            *(Action.LOAD_INITIAL, Step(Action.FEED_KEY, xor=0x36), Step(Action.STASH, Area.INNER)),
            *(Action.LOAD_INITIAL, Step(Action.FEED_KEY, xor=0x5C), Step(Action.STASH, Area.OUTER)),
            Action.LOAD_INITIAL,
        )
        mac = self._add(
            *(Step(Action.LOAD_STASHED, Area.INNER), Action.ABSORB, Action.PAD, Action.STASH),
            *(Step(Action.LOAD_STASHED, Area.OUTER), Action.FEED_DIGEST, Action.PAD, Action.OUTPUT),
            Action.LOAD_INITIAL,
        )
        for variant in contents.keyed:
            self.entries |= {ops.KEY[variant].code: key, ops.MAC[variant].code: mac}
        self.at_reset = self._add(Action.ERASE)

    def _add(self, *steps: Step | Action) -> int:
        first = len(self.steps)
        self.steps += [step if isinstance(step, Step) else Step(step) for step in steps]
        self.following += [*range(first + 1, len(self.steps)), 0]
        return first

    def addresses_of(self, action: Action) -> list[int]:
        return [address for address, step in enumerate(self.steps) if step.action == action]
