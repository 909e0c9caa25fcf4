"""The plain socket between the mode logic and a block cipher."""

from amaranth import Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

# While the cipher is `ready`, one cycle of `rekey` or of `start` sets it to work.
#
# rekey: it takes `key_words` words from `key`, and keeps them in `slot`. Only XTS uses slot 1.
# start: it takes `block`, and runs it under the key in `slot`. Once it is ready again, `result`
#        holds until the next start. A block's first byte is in its low bits.
#
# A reset erases the keys.
SOCKET = wiring.Signature(
    {
        "ready": In(1),
        "slot": Out(1),
        "rekey": Out(1),
        "key_words": Out(4),
        "key": Out(stream.Signature(32)),
        "start": Out(1),
        "decrypt": Out(1),
        "block": Out(128),
        "result": In(128),
    }
)


class SocketPort(wiring.PureInterface):
    """The members of `SOCKET`, for type checkers."""

    ready: Signal
    slot: Signal
    rekey: Signal
    key_words: Signal
    key: stream.Interface
    start: Signal
    decrypt: Signal
    block: Signal
    result: Signal
