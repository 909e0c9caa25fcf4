"""The primitives, couplings and metrics that a config can name."""

from collections.abc import Sequence

from cryptodse.couplings.coprocessor import Coprocessor
from cryptodse.couplings.dma.coupling import Dma
from cryptodse.couplings.mailbox.coupling import Mailbox
from cryptodse.couplings.mmio import Mmio
from cryptodse.couplings.rocc import Rocc
from cryptodse.couplings.software import Software, Tight
from cryptodse.cpus.choice import CPUS
from cryptodse.cpus.cpu import Cpu
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import Coupling, Primitive
from cryptodse.interfaces.kind import Kind
from cryptodse.measure.area import Area, ThroughputPerArea
from cryptodse.measure.backend import Backend
from cryptodse.measure.energy import Energy
from cryptodse.measure.engine_use import EngineUse
from cryptodse.measure.frequency import Frequency, RatesAtMaxClock
from cryptodse.measure.routing import PlaceAndRoute
from cryptodse.measure.simulation import Simulation
from cryptodse.measure.speedup import Speedup
from cryptodse.measure.throughput import Throughput
from cryptodse.primitives.aes.primitive import AesPrimitive
from cryptodse.primitives.chacha.primitive import ChaCha
from cryptodse.primitives.keccak.primitive import Keccak
from cryptodse.primitives.pka.primitive import Pka
from cryptodse.primitives.sha2.primitive import Sha2
from cryptodse.primitives.trng.primitive import Trng
from cryptodse.user.primitive import user_core_name
from cryptodse.user.program import Program

BUILT_IN = "built-in"

# Each may use the figures of those before it. Tables show their metrics in this order.
BACKENDS: tuple[Backend, ...] = (
    Simulation(),
    Speedup(),
    Throughput(),
    Area(),
    Frequency(),
    PlaceAndRoute(),
    ThroughputPerArea(),
    RatesAtMaxClock(),
    Energy(),
    EngineUse(),
)
_DECLARED = [metric for backend in BACKENDS for metric in backend.metrics]
# The usual columns come first.
METRICS = {each.name: each for each in sorted(_DECLARED, key=lambda each: each.shown == "never")}
RESOURCES = tuple(name for name, metric in METRICS.items() if metric.is_resource)


class Registry:
    """The primitives, algorithms, couplings and CPUs that one config can name.

    `own` are a config's cores, `program` its program, and `own_cpus` its CPUs.
    """

    def __init__(
        self,
        primitives: Sequence[Primitive],
        own: Sequence[Primitive] = (),
        program: Program | None = None,
        own_cpus: Sequence[Cpu] = (),
    ) -> None:
        self.primitives, self.own, self.program = primitives, own, program
        couplings = (Software(), Tight(), Coprocessor(), Mmio(), Dma(), Rocc(), Mailbox())
        self.couplings: dict[str, Coupling] = {coupling.name: coupling for coupling in couplings}
        self.own_cpus = own_cpus
        self.cpus = {cpu.name: cpu for cpu in (*CPUS, *own_cpus)}
        # A family that is not built in has the first of its cores for its usual one.
        self.families: dict[str, Primitive] = {}
        self.algorithms: dict[str, tuple[Primitive, Algorithm]] = {}
        for primitive in (*primitives, *own):
            family = self.families.setdefault(primitive.name, primitive)
            for algorithm in primitive.algorithms:
                self.algorithms.setdefault(algorithm.name, (family, algorithm))

    def cores_of(self, family: str) -> dict[str, Primitive]:
        """By `core.name`."""
        members = (each for each in (*self.primitives, *self.own) if each.name == family)
        return {user_core_name(each) or BUILT_IN: each for each in members}


def built_in() -> Registry:
    return Registry(
        [
            Keccak(),
            Sha2(),
            AesPrimitive(),
            Pka(helper=Sha2()),
            ChaCha(),
            Trng(Sha2(), helper=AesPrimitive()),
        ]
    )


def kinds() -> list[Kind]:
    """Those of the built-in algorithms, among which are all that a user's core can have."""
    return [*dict.fromkeys(algorithm.kind for _, algorithm in built_in().algorithms.values())]
