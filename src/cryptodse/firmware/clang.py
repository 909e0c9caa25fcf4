"""The flags that all C is compiled with."""

from cryptodse.cpus.cpu import ConfiguredCpu

MISALIGNED, ALIGNED = "-mno-strict-align", "-mstrict-align"
NO_FENCE = "-DCDSE_FENCE()="
HOOKS_HEADER = "cdse_cpu_hooks.h"
DIALECT = "-std=gnu11"
SECTION_FLAGS = ("-ffunction-sections", "-fdata-sections")
WARNING_FLAGS = (
    *("-Wall", "-Wextra", "-Wno-unused-parameter"),
    "-Wno-unused",  # a file defines every mode, and the descriptors pick
)
# Debug information changes no code. We read only our compiler's, which this folder marks.
COMPILED_IN = "cryptodse"
DEBUG_FLAGS = ("-gdwarf-4", "-gline-tables-only", f"-fdebug-compilation-dir={COMPILED_IN}")


def target_flags(cpu: ConfiguredCpu) -> tuple[str, ...]:
    target = f"--target=riscv{cpu.xlen}-unknown-elf"
    return "--no-default-config", target, DIALECT, "-nostdlibinc", *SECTION_FLAGS


def abi_of(cpu: ConfiguredCpu) -> str:
    return "ilp32" if cpu.xlen == 32 else "lp64"


def alignment_flags(cpu: ConfiguredCpu) -> tuple[str, ...]:
    """Functions start on a word, so that their cycles do not depend on what is linked first."""
    return MISALIGNED if cpu.cpu.takes_misaligned else ALIGNED, "-falign-functions=4"


def driver_flags(cpu: ConfiguredCpu) -> tuple[str, ...]:
    """Those of the API and the drivers."""
    flags = ("-O2", "-ffreestanding", *alignment_flags(cpu))
    if cpu.cpu.shares_one_interrupt:
        flags += ("-DCDSE_SHARED_IRQ",)
    return *flags, f'-DCDSE_PORT_HEADER="{HOOKS_HEADER}"' if cpu.cpu.hooks() else NO_FENCE
