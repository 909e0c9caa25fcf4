"""The fixes that CV32E40X needs, each for one file whose hash is checked first."""

import hashlib
import re

from cryptodse.errors import StageError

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
