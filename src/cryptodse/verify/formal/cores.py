"""What is proved of a core: the stream rules, and that its handshakes tell nothing of its data."""

from dataclasses import dataclass

from amaranth import Cat, Const, Signal, Value

from cryptodse.interfaces.core import COMMAND, Operation
from cryptodse.interfaces.design import Engine
from cryptodse.primitives.keccak import operations as keccak
from cryptodse.primitives.keccak.constants import STATE_BYTES
from cryptodse.primitives.keccak.primitive import Keccak
from cryptodse.primitives.sha2 import operations as sha2
from cryptodse.primitives.sha2.primitive import Sha2
from cryptodse.user.stream import OwnStream
from cryptodse.verify.formal.monitor import Monitor, Port, Rule, Secret, Specification
from cryptodse.verify.formal.stream import watch_stream

_KECCAK_MODE_BITS = 3


@dataclass(frozen=True)
class PublicInput:
    """The `bits` of an operation's input that are no secret. `None` stands for all.

    So are all bits if the core's register `position` is not 0 as the operation begins. The core
    would then take other beats for those, and no driver does that.
    """

    operation: Operation
    bits: range | None
    position: str | None = None

    def __str__(self) -> str:
        part = f"bits {self.bits[0]} to {self.bits[-1]} of " if self.bits else ""
        misplaced = ", or all of it if that comes in mid-block" if self.position else ""
        return f"{part}the input of {self.operation.name}{misplaced}"


@dataclass(frozen=True)
class CoreRules(Specification):
    """With `operations`, it is assumed to get only those, and inputs that keep the stream rules.

    Without, nothing at all is assumed of its inputs.
    """

    operations: tuple[Operation, ...] = ()
    public: PublicInput | None = None

    def add_to(self, monitor: Monitor) -> None:
        cmd, i, o = map(monitor.port, ("cmd", "i", "o"))
        operation = COMMAND(cmd.payload).operation
        watch_stream(monitor, o, from_design=True)
        if self.operations:
            watch_stream(monitor, cmd, from_design=False)
            watch_stream(monitor, i, from_design=False)
            rule = cmd.rule("operation", "each command has one of the core's operations")
            is_known = operation.matches(*(each.code for each in self.operations))
            monitor.require(rule, is_known, when=cmd.valid, of_design=False)

        starts = cmd.valid & cmd.ready
        rule = Rule("command-first", "after a reset, no beat is taken or offered before a command")
        is_active = i.valid & i.ready | o.valid
        monitor.require(rule, starts | monitor.since(starts), when=is_active, of_design=True)

        monitor.witness(i.rule("a beat", "is taken"), i.valid & i.ready)
        has_output = monitor.since(o.valid & o.ready)
        rule = Rule("a job", "gives output, and the next command is taken")
        monitor.witness(rule, has_output & starts)
        monitor.left_out.append(Rule("contract", "each command's count of beats, and the latency"))

        text = "no handshake depends on the data that comes in"
        monitor.secret = Secret(
            Rule("constant-time", f"{text}, but for {self.public}" if self.public else text),
            i.name("payload"),
            self._public_bits(monitor, operation, cmd, i),
            (*cmd.names("ready"), *i.names("ready"), *o.names("valid")),
        )

    def _public_bits(self, monitor: Monitor, operation: Value, cmd: Port, i: Port) -> Value:
        """A mask over the beat that is due."""
        m, width = monitor.m, len(i.payload)
        if self.public is None:
            return Const(0, width)
        bits = self.public.bits
        last_beat = bits[-1] // width if bits else 0
        running, beat = Signal(), Signal(range(last_beat + 2))
        with m.If(cmd.valid & cmd.ready):
            m.d.sync += [running.eq(operation == self.public.operation.code), beat.eq(0)]
        with m.Elif(i.valid & i.ready & (beat <= last_beat)):
            m.d.sync += beat.eq(beat + 1)
        if bits is None:
            starts = cmd.valid & cmd.ready & (operation == self.public.operation.code)
            return (running | starts).replicate(width)
        misplaced = Signal()
        if name := self.public.position:
            position = monitor.signal(name if monitor.has(name) else f"inner.{name}")
            with m.If(cmd.valid & cmd.ready):
                m.d.sync += misplaced.eq(position != 0)
        declared = (
            Cat(beat == bit // width for bit in bits if bit % width == lane).any()
            for lane in range(width)
        )
        return Cat(running & (misplaced | each) for each in declared)


def core_rules(engine: Engine) -> CoreRules:
    if engine.primitive.own_name:
        return CoreRules(engine.primitive.operations(engine.params), _public_input(engine))
    return CoreRules(public=_public_input(engine))


def _public_input(engine: Engine) -> PublicInput | None:
    """A saved state says which algorithm is running and how far it is, which sets the pace."""
    primitive = engine.primitive
    operations = primitive.operations(engine.params)
    if isinstance(primitive, OwnStream):  # the format of its saved state is its own
        restores = [each for each in operations if each in (keccak.RESTORE, sha2.RESTORE)]
        return PublicInput(restores[0], None) if restores else None
    if isinstance(primitive, Keccak) and keccak.RESTORE in operations:
        # The header: the sponge, the position in its block, and whether that is squeezed out.
        words = 8 * STATE_BYTES // _inner_width(engine)
        return PublicInput(keccak.RESTORE, range(_KECCAK_MODE_BITS + (words - 1).bit_length() + 1))
    if isinstance(primitive, Sha2):
        # The variant lies above the count, in the first byte of the last word.
        last_word = sha2.Contents.of(engine.params["core.algorithms"]).saved_bytes - 4
        first = 8 * last_word + sha2.COUNT_BITS % 8
        return PublicInput(sha2.RESTORE, range(first, first + sha2.VARIANT_BITS), "index")
    return None


def _inner_width(engine: Engine) -> int:
    core = engine.primitive.core(engine.params)
    core._MustUse__silence = True  # pyright: ignore  # built only to be asked
    return core.width
