"""What an algorithm declares: its workload keys, its reference and how C calls it."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Literal, TypeVar

from cryptodse.errors import UsageError
from cryptodse.interfaces.c_source import c_name
from cryptodse.interfaces.calls import Call, CallSequence, Exercise, OutputCheck
from cryptodse.interfaces.kind import Kind
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.request import Request
from cryptodse.interfaces.workload import AAD_BYTES, BYTES, MESSAGES, OUTPUT_BYTES

RequestType = TypeVar("RequestType", bound=Request)


class InputError(UsageError):
    """A request breaks its algorithm's rules. `key` is the config key or option to blame."""

    def __init__(self, blamed: Parameter | str, message: str) -> None:
        super().__init__(message)
        self.key = blamed if isinstance(blamed, str) else blamed.key


@dataclass(frozen=True)
class MailboxService:
    """The C through which a mailbox's host hands one algorithm to its guest.

    `host` defines the algorithm's symbols on the host. `guest` declares or defines `target`, which
    the kind's half of the guest gets together with `size`.
    """

    host: str
    guest: str
    target: str
    size: int = 0

    @staticmethod
    def for_descriptor(symbol: str, host: str, size: int = 0) -> "MailboxService":
        """For an algorithm that C names by a constant, which the guest's driver defines."""
        return MailboxService(host, f"extern const char {symbol}[];\n", symbol, size)


@dataclass(frozen=True)
class Algorithm(ABC, Generic[RequestType]):
    """What a workload can name, such as `sha-256`: its rules, its reference and its C calls."""

    kind: ClassVar[Kind]

    name: str

    @property
    def work(self) -> Literal["bits", "operations"]:
        """What its rates count, and so which of them is shown and ranked."""
        return "bits"

    @property
    def call_cycles(self) -> int:
        """About the cycles of one call in plain software, where its buffers' sizes do not tell.

        It sets how long a run may take before it counts as hung, and the time that a sweep expects.
        """
        return 0

    def typical_cycles(self, workload: Params) -> int:
        """The same for the time that a sweep expects, if some workloads take far fewer."""
        return self.call_cycles

    @property
    def helpers(self) -> tuple[str, ...]:
        """The algorithms of another family that its C calls, as a signature calls a hash."""
        return ()

    @property
    def runs_on(self) -> str:
        """What a core must hold for it: itself, or an algorithm that its C is built on."""
        return self.name

    @property
    def c_names(self) -> tuple[str, ...]:
        """The names by which a program's text shows that it uses it."""
        return (f"cdse_{c_name(self.name)}",)

    @property
    def takes_input(self) -> bool:
        return True

    @property
    def time_varies(self) -> bool:
        """Whether its cycles depend on its inputs' values. Several seeds then give a median."""
        return False

    @property
    def has_secrets(self) -> bool:
        """Without any, there is no constant time to check."""
        return True

    @property
    def size_parameter(self) -> Parameter[int]:
        """`workload.bytes`, with a default if the algorithm has only one size."""
        return BYTES

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """Workload keys beyond the algorithm and the payload size."""
        return ()

    @property
    def sample_sizes(self) -> tuple[int, ...]:
        """Small legal payload sizes, for checks that need some."""
        return (16, 37)

    @property
    def period_bytes(self) -> int | None:
        """Each so many more bytes cost the same cycles. `None` if the size cannot grow."""
        return None

    @property
    def can_be_cut(self) -> bool:
        """Whether a message may be handled piece by piece."""
        return False

    def in_pieces(self, call: Call, size: int) -> list[Call]:
        """Calls that do the work of a timed one, on at most `size` bytes each if they can."""
        return [call]

    def mailbox_service(self, number: int) -> MailboxService | None:
        """`number` is its place in its family, by which a request names it."""
        return None

    @abstractmethod
    def check(self, params: Params) -> None:
        """Raise `InputError` unless an engine with these settings can do their workload."""

    @abstractmethod
    def request(self, workload: Params, rng: random.Random) -> RequestType:
        """Random inputs of the workload's sizes."""

    def request_with_secrets(
        self, workload: Params, public: random.Random, secret: random.Random
    ) -> RequestType:
        """The same, for the constant-time check. By default every input is a secret.

        Draw secrets with `secret.randbytes`, which may give all zeros or all ones, and make them
        legal. Draw all else from `public`, which gives the same for each of the requests compared.
        """
        return self.request(workload, secret)

    @abstractmethod
    def request_from(
        self, data: bytes, options: Mapping[str, Any], settings: Params
    ) -> RequestType:
        """A user's input, with their values for the kind's `run_options` and for `parameters`."""

    def workload_of(self, request: RequestType) -> Params:
        """The workload keys that a user's request decides. Refuses inputs that have no use."""
        return Params({BYTES.key: len(request.data)})

    def rejection(self, request: RequestType) -> str | None:
        """Why the right answer to the request is an error, if it is."""
        return None

    def as_users_store_it(self, request: RequestType, output: bytes) -> bytes:
        """What `run` prints, if other tools expect another format than the C API's."""
        return output

    def payload_bits(self, workload: Params) -> int:
        """The bits that count towards throughput."""
        return 8 * (workload[BYTES] + workload.get(OUTPUT_BYTES, 0))

    @abstractmethod
    def reference(self, request: RequestType) -> bytes:
        """The right output, from code that shares nothing with the hardware or the firmware."""

    def output_check(self, request: RequestType) -> OutputCheck | None:
        """For a request with many right outputs, such as a randomised signature's.

        With `None`, the output must equal the reference's.
        """
        return None

    @abstractmethod
    def call_sequence(self, request: RequestType) -> CallSequence:
        """The C calls that are timed."""

    def batch_sequence(self, request: RequestType) -> CallSequence:
        """Those that take their place on an engine with a queue."""
        return self.call_sequence(request)

    def exercise(self, name: str, request: RequestType) -> Exercise:
        """Those calls, with what they must give."""
        sequence, expected = self.call_sequence(request), self.reference(request)
        return Exercise(name, sequence, expected, check=self.output_check(request))

    @abstractmethod
    def exercises(self, rng: random.Random, params: Params) -> list[Exercise]:
        """Tests of the awkward lengths, alignments and call orders, for an engine."""

    def exercises_without_decryption(self, rng: random.Random, params: Params) -> list[Exercise]:
        """The same, for a driver that only encrypts."""
        return self.exercises(rng, params)

    def sample_request(self, workload: Params) -> RequestType:
        """A small one that makes the same calls as the workload's."""
        small = {BYTES: self.sample_sizes[-1], MESSAGES: 1}
        small |= {size: 1 for size in (OUTPUT_BYTES, AAD_BYTES) if size in workload}
        return self.request(workload.updated(small), random.Random(0))

    def sample(self, workload: Params) -> CallSequence:
        return self.call_sequence(self.sample_request(workload))

    def symbols(self, workload: Params) -> frozenset[str]:
        """What the firmware must hold for this workload, whatever its size."""
        return self.sample(workload).symbols


# Its choices and its default are each primitive's.
CORE_ALGORITHMS = Parameter[tuple[str, ...]](
    key="core.algorithms", help="the algorithms built into the hardware", kind="set"
)


def built_in_algorithms(family: Iterable[Algorithm], default: Iterable[Algorithm]) -> Parameter:
    return replace(
        CORE_ALGORITHMS,
        choices=tuple(algorithm.name for algorithm in family),
        default=tuple(algorithm.runs_on for algorithm in default),
    )


def holds(params: Params, algorithm: Algorithm) -> bool:
    """Whether an engine with these settings has the algorithm. Plain software has them all."""
    return CORE_ALGORITHMS not in params or algorithm.runs_on in params[CORE_ALGORITHMS]
