"""The primitives and couplings that a config can name."""

from cryptodse.couplings.coprocessor import Coprocessor
from cryptodse.couplings.dma.coupling import Dma
from cryptodse.couplings.mailbox.coupling import Mailbox
from cryptodse.couplings.mmio import Mmio
from cryptodse.couplings.rocc import Rocc
from cryptodse.couplings.software import Software, Tight
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.design import Coupling, Primitive
from cryptodse.primitives.aes.primitive import AesPrimitive
from cryptodse.primitives.keccak.primitive import Keccak
from cryptodse.primitives.sha2.primitive import Sha2


class Registry:
    def __init__(self, primitives: list[Primitive]) -> None:
        self.primitives = primitives
        couplings = (Software(), Tight(), Coprocessor(), Mmio(), Dma(), Rocc(), Mailbox())
        self.couplings: dict[str, Coupling] = {coupling.name: coupling for coupling in couplings}
        self.algorithms: dict[str, tuple[Primitive, Algorithm]] = {
            algorithm.name: (primitive, algorithm)
            for primitive in primitives
            for algorithm in primitive.algorithms
        }


def built_in() -> Registry:
    return Registry([Keccak(), Sha2(), AesPrimitive()])
