"""The flags that all C is compiled with."""

# The CPU splits unaligned accesses itself. Functions start on a word so that their cycles do
# not depend on what was linked before them.
LAYOUT_FLAGS = ("-mno-strict-align", "-falign-functions=4")
# The simulated chip makes every access in order, so it needs no fence.
NO_FENCE = "-DCDSE_FENCE()="
# Those of the API and the drivers.
FLAGS = ("-O2", "-ffreestanding", *LAYOUT_FLAGS, NO_FENCE)
TARGET_FLAGS = (
    *("--no-default-config", "--target=riscv32-unknown-elf", "-std=gnu11", "-nostdlibinc"),
    *("-ffunction-sections", "-fdata-sections"),
)
# Debug information changes no code. We read only our compiler's, which this folder marks.
COMPILED_IN = "cryptodse"
DEBUG_FLAGS = ("-gdwarf-4", "-gline-tables-only", f"-fdebug-compilation-dir={COMPILED_IN}")
