"""What is proved of a core: the stream rules, and that its handshakes tell nothing of its data."""

from dataclasses import dataclass

from amaranth import Cat, Const, Signal, Value

from cryptodse.couplings.posted_port import is_polled
from cryptodse.interfaces.core import COMMAND, Operation
from cryptodse.interfaces.core_model import PublicInput
from cryptodse.interfaces.design import Engine
from cryptodse.user.primitive import OwnPrimitive
from cryptodse.verify.formal.monitor import Monitor, Port, Rule, Secret, Specification
from cryptodse.verify.formal.stream import watch_stream


@dataclass(frozen=True)
class CoreRules(Specification):
    """What is proved of a core.

    With `operations`, it is assumed to get only those, and inputs that keep the stream rules.

    Without, nothing at all is assumed of its inputs.
    """

    operations: tuple[Operation, ...] = ()
    public: PublicInput | None = None
    is_slow: bool = False

    def add_to(self, monitor: Monitor) -> None:
        monitor.has_slow_core = self.is_slow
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
        monitor.witness_of_output(rule, has_output & starts)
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
        is_public = operation.matches(*(each.code for each in self.public.operations))
        running, beat = Signal(), Signal(range(last_beat + 2))
        with m.If(cmd.valid & cmd.ready):
            m.d.sync += [running.eq(is_public), beat.eq(0)]
        with m.Elif(i.valid & i.ready & (beat <= last_beat)):
            m.d.sync += beat.eq(beat + 1)
        if bits is None:
            starts = cmd.valid & cmd.ready & is_public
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
    primitive = engine.primitive
    public = primitive.model(engine.params).public_input()
    if not isinstance(primitive, OwnPrimitive):
        return CoreRules(public=public, is_slow=is_polled(engine))
    if public:  # the format of its saved state is its own
        public = PublicInput(public.operations, None)
    return CoreRules(primitive.operations(engine.params), public, is_polled(engine))
