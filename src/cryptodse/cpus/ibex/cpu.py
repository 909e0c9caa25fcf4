"""Ibex's declaration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pythondata_cpu_ibex

from cryptodse.cpus.cpu import Cpu
from cryptodse.cpus.packaged import PrepareCpu, with_includes
from cryptodse.stages.stage import Stage

_PACKAGE = Path(pythondata_cpu_ibex.data_location)
_PRIMITIVES = _PACKAGE / "vendor/lowrisc_ip/ip/prim/rtl"
_INCLUDED = (_PRIMITIVES, _PACKAGE / "vendor/lowrisc_ip/dv/sv/dv_utils")
_MODULES = """
    pkg alu compressed_decoder controller core counter cs_registers csr decoder ex_block fetch_fifo
    id_stage if_stage load_store_unit multdiv_fast prefetch_buffer register_file_ff wb_stage
"""
# Its smallest choice with Zbb is the balanced one, whose area includes Zba, Zbs, Zbf and Zbt.
_RV32B = {"rv32imc": 0, "rv32imc_zbb": 1}


class PrepareIbex(PrepareCpu):
    """Ibex as it comes."""

    def theirs(self) -> Iterator[str]:
        yield "`ifndef SYNTHESIS\n`define SYNTHESIS\n`endif"  # or it needs lowRISC's bench
        for name in _MODULES.split():
            yield with_includes(_PACKAGE / "rtl" / f"ibex_{name}.sv", _INCLUDED)

    def ours(self) -> Sequence[Path]:
        return [Path(__file__).with_name("cdse_ibex.sv")]


@dataclass(frozen=True)
class Ibex(Cpu):
    """A two-stage microcontroller core, in the configuration that lowRISC calls small."""

    name = "ibex"
    title = "Ibex"
    wrapper = "cdse_ibex"
    isas = (*_RV32B,)
    takes_misaligned = True

    def sources(self, isa: str, *, fixed: bool = True) -> Stage:
        return PrepareIbex()

    def parameters(self, isa: str, *, offloads: bool) -> dict[str, int]:
        return {"RV32B": _RV32B[isa]}

    def start_up(self, *, offloads: bool) -> dict[str, str]:
        return {"start_offset": "0x80", "vector_alignment": "256"}
