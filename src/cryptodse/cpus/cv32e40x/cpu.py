"""CV32E40X's declaration."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from cryptodse.cpus.cpu import Cpu
from cryptodse.cpus.cv32e40x import sources
from cryptodse.cpus.cv32e40x.adapter import CPU_XIF, Cv32e40xAdapter
from cryptodse.cpus.cv32e40x.assumptions import assume_offload_rules
from cryptodse.cpus.cv32e40x.fixes import FIX
from cryptodse.interfaces.design import Design
from cryptodse.stages.stage import Stage

# The CPU has no Zbb without Zba, so Zbb's area includes Zba's.
_B_EXT = {"rv32imc": 0, "rv32imc_zbb": 1}


@dataclass(frozen=True)
class Cv32e40x(Cpu):
    """OpenHW's four-stage microcontroller core, which speaks an early draft of CV-X-IF."""

    name = "cv32e40x"
    title = "CV32E40X"
    wrapper = "cdse_cpu"
    version = sources.CPU_VERSION
    commit = sources.CPU_COMMIT
    licence = "Solderpad"
    isas = (*_B_EXT,)
    takes_misaligned = True
    fixes = FIX
    traps = MappingProxyType(
        {
            24: "instruction bus error",
            0x8000_0400: "bus error on a load",
            0x8000_0401: "bus error on a store",
        }
    )
    offload_port = CPU_XIF

    def sources(self, isa: str, *, fixed: bool = True) -> Stage:
        return sources.PrepareCv32e40x(fixed)

    def parameters(self, isa: str, *, offloads: bool) -> dict[str, int]:
        return {"X_EXT": int(offloads), "B_EXT": _B_EXT[isa]}

    def adapter(self, design: Design) -> Cv32e40xAdapter:
        return Cv32e40xAdapter()

    def assume_offload_rules(
        self, monitor: Any, cpu: Any, inner: Any, queue: Sequence[Any]
    ) -> None:
        assume_offload_rules(monitor, cpu, inner, queue)

    def bundle_notes(self) -> str:
        notes = Path(__file__).with_name("bundle_notes.md").read_text().strip()
        return notes.format(version=self.version, commit=self.commit)

    def bundle_files(self) -> dict[str, str | bytes]:
        return sources.bundle_files()
