"""C calls for the simulated CPU to make, as plain data."""

from collections.abc import Callable
from dataclasses import dataclass

from cryptodse.interfaces.described import Described


class Status(Described):
    """What a function of the C API returns."""

    OK = 0, "all is well"
    ERROR_LENGTH = -1, "a length that the algorithm does not allow"
    ERROR_STATE = -2, "the context or key is not ready, or not made, for this call"
    ERROR_ENGINE = -3, "a bus error or a stuck core; the output is not valid"
    ERROR_TAG = -4, "the message is not authentic; the output is zeros"
    ERROR_REQUEST = -5, "the mailbox refused a request that is malformed, or found no room"
    ERROR_VALUE = -6, "a key that is not valid: off its curve, out of range or inconsistent"
    ERROR_SIGNATURE = -7, "the signature is not this key's for this message"
    ERROR_ENTROPY = -8, "the noise source has failed a health test; the output is zeros"


@dataclass(frozen=True, eq=False)
class Buffer:
    """Memory for a call, `misalign` bytes past a word boundary, with guard bytes around it.

    It starts as `data`, then poison. Unless it is `writable`, a change to it fails the run.
    A `working` buffer is the implementation's own, so it counts as its RAM. One with a `c_type`
    has the size that the compiler gives that type. With `records` it is an array of that type, and
    each element begins with those arguments, a word for each.
    """

    name: str
    size: int
    data: bytes = b""
    writable: bool = True
    misalign: int = 0
    working: bool = False
    c_type: str | None = None
    records: tuple[tuple["Argument", ...], ...] = ()

    @staticmethod
    def of_type(name: str, c_type: str, *, working: bool = False) -> "Buffer":
        """The type is among its kind's `c_types`."""
        return Buffer(name, 0, working=working, c_type=c_type)

    @staticmethod
    def holding(name: str, data: bytes, misalign: int = 0) -> "Buffer":
        return Buffer(name, len(data), data, writable=False, misalign=misalign)


@dataclass(frozen=True)
class Symbol:
    """The address of a function or an object in the firmware."""

    name: str


@dataclass(frozen=True)
class Slice:
    """Part of a buffer, which the call reads unless it is an `output`."""

    buffer: Buffer
    offset: int
    size: int
    output: bool = False


Argument = int | Buffer | Slice | Symbol


@dataclass(frozen=True)
class Call:
    """One C call, and the status that it must return."""

    function: str
    arguments: tuple[Argument, ...] = ()
    returns: int | None = Status.OK  # None: anything


@dataclass(frozen=True)
class CallSequence:
    """Calls made in order from reset. The output is the `outputs` buffers, joined.

    The `erased` buffers must hold only zeros at the end.
    """

    calls: tuple[Call, ...]
    outputs: tuple[Buffer, ...] = ()
    erased: tuple[Buffer, ...] = ()

    @property
    def buffers(self) -> list[Buffer]:
        arguments = [arg for call in self.calls for arg in call.arguments]
        arrays = [arg for arg in arguments if isinstance(arg, Buffer)]
        arguments += [arg for array in arrays for record in array.records for arg in record]
        whole = (arg.buffer if isinstance(arg, Slice) else arg for arg in arguments)
        used = [arg for arg in whole if isinstance(arg, Buffer)]
        return list(dict.fromkeys([*used, *self.outputs]))

    @property
    def symbols(self) -> frozenset[str]:
        named = (arg for call in self.calls for arg in call.arguments if isinstance(arg, Symbol))
        return frozenset(arg.name for arg in named) | {call.function for call in self.calls}


OutputCheck = Callable[[bytes], str | None]  # what is wrong with an output, if anything


@dataclass(frozen=True)
class Exercise:
    """A sequence that tests the C API, with its right output.

    One that `interleaves` has several messages under way at once, which a driver may refuse.
    With a `check`, `expected` is only one of the right outputs.
    """

    name: str
    sequence: CallSequence
    expected: bytes
    compared_bytes: int | None = None
    interleaves: bool = False
    check: OutputCheck | None = None
