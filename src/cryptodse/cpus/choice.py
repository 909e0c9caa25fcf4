"""The built-in CPUs, and which of them a design has."""

from collections.abc import Iterable
from dataclasses import replace

from cryptodse.cpus.cpu import ConfiguredCpu, Cpu
from cryptodse.cpus.cv32e40x.cpu import Cv32e40x
from cryptodse.cpus.cva6.cpu import Cva6
from cryptodse.cpus.ibex.cpu import Ibex
from cryptodse.cpus.vexriscv.cpu import VexRiscv
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import GUEST_BASE
from cryptodse.interfaces.params import Parameter

DEFAULT_CPU: Cpu = Cv32e40x()
CPUS: tuple[Cpu, ...] = (DEFAULT_CPU, Ibex(), VexRiscv(), Cva6())
# A mailbox's, beside any host.
GUEST_CPU = ConfiguredCpu(DEFAULT_CPU, DEFAULT_CPU.isas[0], offloads=False, boot_address=GUEST_BASE)

CPU = Parameter(key="system.cpu", help="the CPU that runs the firmware", default=DEFAULT_CPU.name)
ISA = Parameter[str](key="system.isa", help="the CPU's instruction set")


def cpu_key(cpus: Iterable[Cpu]) -> Parameter[str]:
    return replace(CPU, choices=tuple(each.name for each in cpus))


def keys_of(cpu: Cpu) -> tuple[Parameter, ...]:
    """Those that describe this CPU and its memory."""
    return replace(ISA, choices=cpu.isas, default=cpu.isas[0]), *cpu.keys


def host_of(design: Design) -> ConfiguredCpu:
    cpu, offloads = design.host.cpu or DEFAULT_CPU, design.offloads_instructions
    return ConfiguredCpu(cpu, design.isa, offloads, icache_bytes=design.host.icache_bytes)
