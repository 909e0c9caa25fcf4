"""The flags that all C is compiled with."""

MISALIGNED = "-mno-strict-align"  # the CPU splits misaligned accesses itself
# Functions start on a word so that their cycles do not depend on what was linked before them.
LAYOUT_FLAGS = (MISALIGNED, "-falign-functions=4")
# The simulated chip makes every access in order, so it needs no fence.
NO_FENCE = "-DCDSE_FENCE()="
# Those of the API and the drivers.
FLAGS = ("-O2", "-ffreestanding", *LAYOUT_FLAGS, NO_FENCE)
TARGET_FLAGS = (
    *("--no-default-config", "--target=riscv32-unknown-elf", "-std=gnu11", "-nostdlibinc"),
    *("-ffunction-sections", "-fdata-sections"),
)
WARNING_FLAGS = (
    *("-Wall", "-Wextra", "-Wno-unused-parameter"),
    "-Wno-unused",  # a file defines every mode, and the descriptors pick
)
# Debug information changes no code. We read only our compiler's, which this folder marks.
COMPILED_IN = "cryptodse"
DEBUG_FLAGS = ("-gdwarf-4", "-gline-tables-only", f"-fdebug-compilation-dir={COMPILED_IN}")
