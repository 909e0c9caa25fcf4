"""The port of a slow core, for which the CPU polls instead of being held up."""

from enum import IntFlag

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from cryptodse.couplings.host_port import MEMBERS, HostPort, PortSignals
from cryptodse.couplings.streaming import FOLDER
from cryptodse.couplings.watchdog import timeout_cycles
from cryptodse.gateware.gearbox import latency_of
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Core
from cryptodse.interfaces.design import Engine, Sources
from cryptodse.resources import read_files

# The longest that a core may keep the CPU waiting on its bus or in an instruction.
LONGEST_STALL = 10_000


class Poll(IntFlag):
    """What a poll tells."""

    ERROR = 1
    POSTED = 2  # the core has yet to take the last command or word
    OUTPUT = 4  # a word waits to be popped


POLL_MEANING = "bit 0: the error; bit 1: a write is still posted; bit 2: a word can be popped"


class PostedPort(wiring.Component, PortSignals):
    """A `HostPort` behind a buffer for one command or word.

    Software cannot poll for a core's `ready`, which may wait for `valid`. So a write is posted: it
    ends at once, and the buffer offers it to the core. The next access waits until the buffer is
    empty, and so does one that `reads_error`. A driver that polls first is therefore never held up,
    and one that does not gets the behaviour of a `HostPort`.
    """

    reads_error: Signal
    poll: Signal

    def __init__(self, core: Core) -> None:
        self._core = core
        super().__init__(MEMBERS | {"reads_error": In(1), "poll": Out(len(Poll))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.direct = direct = HostPort(self._core)
        posted = Signal()
        m.d.comb += [
            posted.eq(direct.command | direct.push),
            direct.pop.eq(self.pop & ~posted),
            direct.reset.eq(self.reset),
            self.has_popped.eq(direct.has_popped),
            self.popped.eq(direct.popped),
            self.error.eq(direct.error),
            self.poll.eq(Cat(direct.error, posted, self._core.o.valid)),
        ]
        with m.If(posted):
            m.d.comb += self.stall.eq(self.command | self.push | self.pop | self.reads_error)
            with m.If(~direct.stall | self.reset):
                m.d.sync += [direct.command.eq(0), direct.push.eq(0)]
        with m.Else():
            m.d.comb += self.stall.eq(direct.stall)
            m.d.sync += [
                direct.command.eq(self.command),
                direct.push.eq(self.push),
                direct.word.eq(self.word),
                direct.out_bytes.eq(self.out_bytes),
            ]
        return m


def port_for(core: Core) -> HostPort | PostedPort:
    return PostedPort(core) if core.latency > LONGEST_STALL else HostPort(core)


def is_polled(engine: Engine) -> bool:
    return latency_of(engine) > LONGEST_STALL


def push_pop_transport(engine: Engine, names: str, port_header: str) -> Sources:
    """The C of a coupling in which the CPU moves every word.

    `port_header` is the file with its accesses, and `names` defines what that file uses.
    """
    parts, loop = [names, f'#include "{port_header}"'], "push_pop.h"
    if is_polled(engine):
        values = {**Poll.__members__, "limit": timeout_cycles(latency_of(engine))}
        parts.insert(0, defines(values, "POLL_"))
        loop = "polled.h"
    transport = header(*parts, f'#include "{loop}"\n')
    return {"transport.h": transport, **read_files(FOLDER, port_header, loop)}
