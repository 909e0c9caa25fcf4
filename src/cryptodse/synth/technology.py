"""What to synthesise for, and the commands that map a design to it."""

from dataclasses import dataclass
from typing import Literal

from cryptodse.files import UserFile
from cryptodse.synth.cells import XILINX
from cryptodse.synth.library import CONSTRAINTS_FILE, ReadLibrary
from cryptodse.synth.targets import LIBRARY_FILE, TARGETS
from cryptodse.synth.wiring import STATE_SUFFIX

Goal = Literal["area", "speed"]
SRAM = "$mem_v2"  # the type of a memory that stays whole
SRAM_WORDS = 64
SNAPSHOT_FILE = "word_level.json"

_MAPPING = {"area": "strash;dc2;dch;amap,-m", "speed": "strash;dch;map,-G,250"}
# `-x` turns off the search for XORs, which pays only where a library's XOR is small.
_GENERIC_MAPPING = _MAPPING | {"area": _MAPPING["area"] + ",-x"}
_SIZING = "topo;buffer,-p,-N,10;upsize;dnsize"
# ABC would prove its result after it has written it. Yosys never reads the verdict, and a wide
# multiplier makes the proof last far longer than the mapping.
_NO_SELF_CHECK = "scratchpad -set abc9.verify 0"
# ABC maps each module that is kept whole. After each, Yosys would walk hundreds of unused hard
# blocks, and search the design for names to free, which it does not do inside `tee`. To spare it
# either before the mapping would change the order of the logic, and so some LUTs.
_SPARE_HARD_BLOCKS = "delete =A:src=*cells_xtra.v* =DSP48E2 =RAMB*E2 %u %d"
_KEEPING_NAMES = "tee -q"
_ASYNCHRONOUS_FLIP_FLOPS = "t:$_DFF_???_ t:$_DFFE_????_ t:$_DFFSR*"
_REGISTERS = "t:$*dff* %co:+[Q] t:$mem_v2 %co:+[RD_DATA] %u w:* %i"


@dataclass(frozen=True)
class Technology:
    """What to synthesise for. All but the target are for `asic`."""

    target: str
    liberty: UserFile | None = None
    avoided: tuple[str, ...] = ()
    goal: Goal = "area"
    sram_words: int = SRAM_WORDS

    @property
    def library(self) -> list[ReadLibrary]:
        """The stage that reads its cells, unless it is an FPGA."""
        return [] if TARGETS[self.target].is_fpga else [ReadLibrary(self.liberty, self.avoided)]

    @property
    def flags(self) -> str:
        """The commands that decide the figures, for the results to record."""
        if command := TARGETS[self.target].command:
            return command
        return "; ".join(["synth -flatten -noabc", *self._to_cells(is_sized=bool(self.liberty))])

    def commands(self, *, is_sized: bool, in_luts: bool = False) -> list[str]:
        """With `in_luts`, an FPGA whose LUTs can be memories gets no block RAM."""
        if command := TARGETS[self.target].command:
            before = [_NO_SELF_CHECK]
            if in_luts and TARGETS[self.target].has_lut_ram:
                command += " -nobram"
                before.append("setattr -unset ram_style")
            # Mapping to LUTs loses the name of such a flip-flop's output, so the cell takes it.
            naming = f"rename -wire -suffix {STATE_SUFFIX} {_ASYNCHRONOUS_FLIP_FLOPS}"
            mapping = f"{command} -run map_ffs:"
            if TARGETS[self.target].cells is XILINX:
                mapping = f"{_SPARE_HARD_BLOCKS}; {_KEEPING_NAMES} {mapping}"
            return [*before, f"{command} -run :map_ffs", naming, mapping]
        if not is_sized:
            return [*self._to_words(), "techmap; opt -fast", *self._to_cells(is_sized=False)]
        return [
            *self._to_words("-hieropt"),  # the cores are kept apart, but not their unused ports
            # The snapshot has every flip-flop of the netlist, and is far faster to simulate.
            f"rename -enumerate -pattern _%_ {_REGISTERS}",
            "design -push-copy; setattr -mod -unset keep_hierarchy; flatten; delete t:$scopeinfo",
            f"json -o {SNAPSHOT_FILE} A:top; design -pop",
            "techmap; opt -fast",
            f"rename -wire -suffix {STATE_SUFFIX} t:$_*DFF*",
            *self._to_cells(is_sized=True),
        ]

    def _to_words(self, options: str = "") -> list[str]:
        """Yosys's `synth` up to its gates, but a memory that an SRAM could be stays whole."""
        clocked = "r:RD_CLK_ENABLE=1'b1 r:RD_CLK_ENABLE=2'b11 %u"  # one or two ports
        srams = f"{clocked} r:WR_PORTS>0 %i r:SIZE>={self.sram_words} %i"
        return [
            f"synth -flatten -noabc {options} -run :fine",
            "opt -fast -full",
            f"memory_map t:{SRAM} {srams} %d",
            f"setparam -set INIT 1'bx t:{SRAM}",
            "opt -full",
        ]

    def _to_cells(self, *, is_sized: bool) -> list[str]:
        flip_flops = f"dfflibmap -liberty {LIBRARY_FILE}"
        abc = f"abc -liberty {LIBRARY_FILE}"
        mapping = (_MAPPING if self.liberty else _GENERIC_MAPPING)[self.goal]
        if not is_sized:
            return [flip_flops, f"{abc} -script +{mapping}", "opt_clean"]
        sized = f"{abc} -constr {CONSTRAINTS_FILE} -script +{mapping};{_SIZING}"
        # An enable becomes a multiplexer, since ABC can buffer only what it sees.
        return ["dffunmap", flip_flops, sized, "opt_clean"]
