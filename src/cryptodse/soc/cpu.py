"""OpenHW's CV32E40X: its sources, its configuration, and the fixes that it needs."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pythondata_cpu_cv32e40x

from cryptodse.errors import StageError
from cryptodse.interfaces.design import Design
from cryptodse.interfaces.memory_map import BOOT_ADDRESS
from cryptodse.interfaces.params import Parameter
from cryptodse.resources import RTL, read_files
from cryptodse.stages.stage import Artifact, Facts, Stage
from cryptodse.toolchain.tools import Toolchain

# Each ISA's B_EXT. The CPU has no Zbb without Zba, so Zbb's area includes Zba's.
ISAS = {"rv32imc": 0, "rv32imc_zbb": 1}
ISA = Parameter(
    key="system.isa", help="the CPU's instruction set", choices=(*ISAS,), default="rv32imc"
)

FIX = (
    "write-back flag of an offloaded instruction held until it leaves decode; "
    "instructions of Zbc and Zbs illegal where those are left out"
)

_PACKAGE = "pythondata-cpu-cv32e40x"
_DECODE_STAGE = "cv32e40x_id_stage.sv"
_DECODE_STAGE_SHA256 = "c009dfa63e944fc7192ead2da4179c7bd4ae18dfeba02dd661efca7a5f89ece4"
_FAULTY_LINE = 768
# The original drives xif_we only in the cycle of the offer, so a stall after it loses the write.
_FIXED_LINES = """\
      // Modified by cryptodse: remember the writeback flag until the instruction leaves ID.
      logic xif_we_q;
      always_ff @(posedge clk, negedge rst_n) begin
        if (!rst_n) xif_we_q <= 1'b0;
        else        xif_we_q <= xif_we;
      end
      assign xif_we = xif_accepted_q ? xif_we_q :
                      xif_issue_if.issue_valid && xif_issue_if.issue_resp.writeback;
"""
_B_DECODER = "cv32e40x_b_decoder.sv"
_B_DECODER_SHA256 = "02157ee7b1859459133c25702bd6c4320bfb963c95c77ce5ee0ac921c3ef9ce7"
# With Zbb alone, the original takes these for its own and computes something else. So `clmul`
# never reaches CV-X-IF.
_IF_EXTENSION = rb"if \((RV32B_ZB[CS])\) begin"
_ELSE_ILLEGAL = (
    rb"if (!\1) decoder_ctrl_o = DECODER_CTRL_ILLEGAL_INSN; else begin  // Modified by cryptodse"
)
_OWN_FILES = ("cdse_clock_gate.sv", "cdse_cpu.sv")


@dataclass(frozen=True)
class Cpu:
    """One configuration of CV32E40X."""

    isa: str
    x_ext: bool

    @staticmethod
    def of(design: Design) -> "Cpu":
        return Cpu(design.isa, design.offloads_instructions)

    @property
    def parameters(self) -> dict[str, int]:
        return {"X_EXT": int(self.x_ext), "B_EXT": ISAS[self.isa], "BOOT_ADDRESS": BOOT_ADDRESS}

    @property
    def flags(self) -> str:
        return " ".join(f"-G {name}={value}" for name, value in self.parameters.items())

    def __str__(self) -> str:
        return f"CPU {self.isa}{' with CV-X-IF' if self.x_ext else ''}"


@dataclass(frozen=True)
class PrepareCpu(Stage):
    """Writes `cpu.sv`: a copy of the CPU with the fixes, and our wrapper."""

    kind = "cpu"
    outputs = ("cpu.sv",)
    typical_seconds = 0.1
    runs_only_its_imports = True

    fixed: bool = True  # off only to show the fault

    def derived(self) -> object:
        return read_files(RTL, *_OWN_FILES)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        rtl = Path(pythondata_cpu_cv32e40x.data_location) / "rtl"
        paths = [rtl / "include" / "cv32e40x_pkg.sv", *sorted(rtl.glob("*.sv"))]
        texts = {path.name: path.read_bytes() for path in paths}
        if self.fixed:
            texts |= {name: fix(texts[name]) for name, fix in FIXES.items()}
        own = [(RTL / name).read_bytes() for name in _OWN_FILES]
        (folder / "cpu.sv").write_bytes(b"\n".join([*texts.values(), *own]))
        return {}

    def __str__(self) -> str:
        return "prepare the CPU"


def fix_write_back(source: bytes) -> bytes:
    _check(source, _DECODE_STAGE, _DECODE_STAGE_SHA256, "write-back")
    lines = source.splitlines(keepends=True)
    lines[_FAULTY_LINE - 1] = _FIXED_LINES.encode()
    return b"".join(lines)


def fix_missing_extensions(source: bytes) -> bytes:
    _check(source, _B_DECODER, _B_DECODER_SHA256, "decoding")
    return re.sub(_IF_EXTENSION, _ELSE_ILLEGAL, source)


def _check(source: bytes, name: str, sha256: str, fix: str) -> None:
    if hashlib.sha256(source).hexdigest() != sha256:
        raise StageError(
            f"{name} in {_PACKAGE} is not the file that the {fix} fix was made for. "
            "Reinstall cryptodse to get the pinned version."
        )


FIXES = {_DECODE_STAGE: fix_write_back, _B_DECODER: fix_missing_extensions}
