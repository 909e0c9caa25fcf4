"""Lay a sequence out in memory for `firmware/c/start.S`, and read it back afterwards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cryptodse.errors import StageError
from cryptodse.firmware.call_table import MOST_ARGUMENTS, Ending, formats
from cryptodse.firmware.type_sizes import size_of
from cryptodse.interfaces.calls import Argument, Buffer, Call, CallSequence, Slice, Symbol
from cryptodse.interfaces.memory_map import RAM_END
from cryptodse.stages.stage import Facts

_GUARD_BYTES = 32
POISON = 0xA5
_RESTORE = "cdse_restore"


class MemoryImage:
    """A sequence of calls, laid out in RAM.

    `before` is memory from the stack's top on: the table of calls, then the guarded buffers.

    With `warm`, the table begins with `warm_up_calls`: the sequence, and then calls that undo what
    it wrote to its buffers and to the `variables`, which are given as the firmware has them.
    """

    def __init__(
        self, sequence: CallSequence, firmware: Facts, *, warm: bool = False, variables: bytes = b""
    ) -> None:
        self._symbols = symbols = firmware["symbols"]
        warm_up = [*sequence.calls, *_undoing(sequence, firmware, variables)] if warm else []
        self.warm_up_calls = len(warm_up)
        sequence = replace(sequence, calls=(*warm_up, *sequence.calls))
        self._base = base = firmware["stack_top"]
        self._header, self._call = formats(firmware["xlen"])
        self._table_bytes = self._header.size + self._call.size * (len(sequence.calls) + 1)
        self._sizes = {buffer: size_of(buffer, symbols) for buffer in sequence.buffers}
        self._erased = sequence.erased
        self._offsets: dict[Buffer, int] = {}
        end = self._table_bytes
        for buffer in sequence.buffers:
            self._offsets[buffer] = (end + _GUARD_BYTES + 15) // 16 * 16 + buffer.misalign
            end = self._offsets[buffer] + self._sizes[buffer]
        end = (end + _GUARD_BYTES + 3) // 4 * 4
        if max(base, firmware.get("calls_base", 0)) + end > RAM_END:
            raise StageError(f"the buffers need {end} bytes, which is more than the RAM holds")

        memory = bytearray(self._table_bytes).ljust(end, bytes([POISON]))
        for index, call in enumerate(sequence.calls):
            arguments = [self._value(argument) for argument in call.arguments]
            arguments += [0] * (MOST_ARGUMENTS - len(arguments))
            offset = self._header.size + self._call.size * index
            self._call.pack_into(memory, offset, symbols[call.function], *arguments, 0)
        for buffer, offset in self._offsets.items():
            memory[offset : offset + len(buffer.data)] = buffer.data
            for index, record in enumerate(buffer.records):
                start = offset + index * self._sizes[buffer] // len(buffer.records)
                words = self._words(record, firmware["xlen"])
                memory[start : start + len(words)] = words
        self.before = bytes(memory)

    def _words(self, arguments: Sequence[Argument], xlen: int) -> bytes:
        return b"".join(self._value(each).to_bytes(xlen // 8, "little") for each in arguments)

    def _value(self, argument: Argument) -> int:
        if isinstance(argument, Buffer):
            return self._base + self._offsets[argument]
        if isinstance(argument, Slice):
            return self._value(argument.buffer) + argument.offset
        return self._symbols[argument.name] if isinstance(argument, Symbol) else argument

    def ending(self, after: bytes) -> tuple[Ending, int, int]:
        """How the sequence ended, with a trap's cause and address."""
        outcome, cause, address = self._header.unpack_from(after)
        if outcome not in list(Ending):
            raise StageError("the firmware overwrote the table of calls")
        return Ending(outcome), cause, address

    def returned(self, after: bytes) -> list[int]:
        table = after[self._header.size : self._table_bytes - self._call.size]
        return [record[-1] for record in self._call.iter_unpack(table)][self.warm_up_calls :]

    def contents(self, after: bytes, buffer: Buffer) -> bytes:
        return after[(start := self._offsets[buffer]) : start + self._sizes[buffer]]

    def check_untouched(self, after: bytes) -> None:
        """Raise if anything but a writable buffer has changed, or a secret was left."""
        for buffer in self._erased:
            if any(self.contents(after, buffer)):
                raise StageError(f"'{buffer.name}' was not erased")
        expected = bytearray(self.before)
        expected[: self._table_bytes] = after[: self._table_bytes]
        for buffer, offset in self._offsets.items():
            if buffer.writable:
                expected[offset : offset + self._sizes[buffer]] = self.contents(after, buffer)
        if expected != after:
            changed = next(n for n, byte in enumerate(after) if byte != expected[n])
            buffer, offset = min(
                self._offsets.items(),
                key=lambda item: max(item[1] - changed, changed - item[1] - self._sizes[item[0]]),
            )
            raise StageError(
                f"memory was overwritten at byte {changed - offset} of '{buffer.name}' "
                f"({self._sizes[buffer]} bytes{'' if buffer.writable else ', read-only'})"
            )


def _undoing(sequence: CallSequence, firmware: Facts, variables: bytes) -> Iterator[Call]:
    """They work on whole words, so they also rewrite some guard bytes as they were."""
    poison = bytes([POISON])

    def restoring(start: Argument, contents: bytes) -> Call:
        original = Buffer.holding("original", contents)
        return Call(_RESTORE, (start, original, len(contents)), returns=None)

    if variables:
        yield restoring(firmware["variables_start"], variables)
    for buffer in sequence.buffers:
        if not buffer.writable or buffer.working or buffer.c_type:
            continue
        start, size = Slice(buffer, -buffer.misalign, 0), buffer.misalign + buffer.size
        if buffer.data:
            yield restoring(start, (poison * buffer.misalign + buffer.data).ljust(size, poison))
        else:
            yield Call(_RESTORE, (start, 0, size, int.from_bytes(poison * 4)), returns=None)
