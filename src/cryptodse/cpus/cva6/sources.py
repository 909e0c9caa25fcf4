"""CVA6's RTL, configured, and with the ports that our guard needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pythondata_cpu_cva6

from cryptodse.cpus.packaged import SHARED_RTL, PrepareCpu, changed, with_includes

CHANGES = "no FPU; RAMs that can be synthesised; outputs for its oldest instruction and its flushes"

_PACKAGE = Path(pythondata_cpu_cva6.data_location)
_CELLS = _PACKAGE / "common/submodules/common_cells"
_LIST = _PACKAGE / "core/Flist.cv64a6_imafdc_sv39"
_ROOT = "${CVA6_REPO_DIR}/"
# The FPU's divider is not in the package. The rest are for its own bench, or are replaced.
_LEFT_OUT = ("fpu", "cvxif_example", "instr_tracer", "axi_intf", "ariane.sv", "sram")
_WRITE_THROUGH = "cache_subsystem/wt_"
_WRITE_BACK_CACHE = (
    "std_cache_subsystem std_nbdcache cache_ctrl miss_handler tag_cmp amo_alu "
    "cva6_icache_axi_wrapper"
)
_WRITE_BACK_CELLS = "lfsr_8bit stream_arbiter stream_arbiter_flushable stream_mux stream_demux"

_CVXIF_PORT = "  output cvxif_pkg::cvxif_req_t "
_GUARD_PORTS = (
    "  output logic [TRANS_ID_BITS-1:0] oldest_id_o,\n  output logic halted_o, flush_o,\n"
)
_GUARD_WIRES = """
  assign oldest_id_o = commit_instr_id_commit[0].trans_id;
  assign halted_o = halt_ctrl;
  assign flush_o = flush_ctrl_ex;
"""
_TRACER_BEGINS, _TRACER_ENDS = "  //pragma translate_off\n`ifdef PITON", "//pragma translate_on\n"


@dataclass(frozen=True)
class PrepareCva6(PrepareCpu):
    """With one of its two data caches, and with or without Zba, Zbb, Zbc and Zbs."""

    writes_back: bool
    has_bit_manipulation: bool

    def theirs(self) -> Iterator[str]:
        if not self.writes_back:
            yield "`define WT_DCACHE"
        for path in self._paths():
            yield self._changed(path.name, with_includes(path, [_CELLS / "include"]))

    def ours(self) -> Sequence[Path]:
        shared = (SHARED_RTL / f"cdse_{name}.sv" for name in ("from_axi", "memory_or_registers"))
        return [*shared, *(Path(__file__).with_name(f"cdse_cva6{end}.sv") for end in ("_sram", ""))]

    def _paths(self) -> list[Path]:
        lines = _LIST.read_text(encoding="utf-8").splitlines()
        names = (line.strip().removeprefix(_ROOT) for line in lines if line.startswith(_ROOT))
        unwanted = (*_LEFT_OUT, _WRITE_THROUGH) if self.writes_back else _LEFT_OUT
        paths = [_PACKAGE / name for name in names if not any(each in name for each in unwanted)]
        if self.writes_back:
            cache = _PACKAGE / "core/cache_subsystem"
            paths += [cache / f"{name}.sv" for name in _WRITE_BACK_CACHE.split()]
            paths += [_CELLS / f"src/{name}.sv" for name in _WRITE_BACK_CELLS.split()]
            paths.append(_PACKAGE / "core/axi_adapter.sv")
        return paths

    def _changed(self, name: str, text: str) -> str:
        if name.endswith("_config_pkg.sv"):
            return changed(text, "CVA6ConfigFpuEn = 1", "CVA6ConfigFpuEn = 0")
        if name == "ariane_pkg.sv":
            return changed(text, "BITMANIP = 1'b0", f"BITMANIP = 1'b{self.has_bit_manipulation:d}")
        if name == "cva6.sv":
            begin = text.index(_TRACER_BEGINS)  # it would log every instruction to a file
            tracer = text[begin : text.index(_TRACER_ENDS, begin) + len(_TRACER_ENDS)]
            text = changed(text, tracer, _GUARD_WIRES)
            return changed(text, _CVXIF_PORT, _GUARD_PORTS + _CVXIF_PORT)
        return text
