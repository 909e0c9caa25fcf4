"""Which CPU a design has."""

from cryptodse.cpus.cpu import ConfiguredCpu, Cpu
from cryptodse.cpus.cv32e40x.cpu import Cv32e40x
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import GUEST_BASE
from cryptodse.interfaces.params import Parameter

DEFAULT_CPU: Cpu = Cv32e40x()
# A mailbox's.
GUEST_CPU = ConfiguredCpu(DEFAULT_CPU, DEFAULT_CPU.isas[0], offloads=False, boot_address=GUEST_BASE)

ISA = Parameter(
    key="system.isa",
    help="the CPU's instruction set",
    choices=DEFAULT_CPU.isas,
    default=DEFAULT_CPU.isas[0],
)


def host_of(design: Design) -> ConfiguredCpu:
    return ConfiguredCpu(DEFAULT_CPU, design.isa, design.offloads_instructions)
