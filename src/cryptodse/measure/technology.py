"""The keys that say what to synthesise for."""

from typing import get_args

from cryptodse.files import UserFile
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.liberty.user_files import liberty_fault
from cryptodse.synth import technology
from cryptodse.synth.targets import TARGET, TARGETS
from cryptodse.synth.technology import Goal, Technology

FOR_ASIC = f"{TARGET.key} asic"


def is_asic(params: Params) -> bool:
    return params[TARGET] == "asic"


def has_liberty(params: Params) -> bool:
    return is_asic(params) and params.get(LIBERTY) is not None


def is_fpga(params: Params) -> bool:
    return params[TARGET] in TARGETS and TARGETS[params[TARGET]].is_fpga


def has_frequency(params: Params) -> bool:
    """The generic gates have delays only in relation to each other."""
    return is_fpga(params) or has_liberty(params)


LIBERTY = Parameter[UserFile](
    key="synthesis.liberty",
    help="the standard cells to map to",
    kind="file",
    applies=is_asic,
    use=FOR_ASIC,
    fault=liberty_fault,
)
FOR_LIBERTY = f"{FOR_ASIC} with {LIBERTY.key}"
FOR_FREQUENCY = f"an FPGA as {TARGET.key}, or {FOR_LIBERTY}"
AVOID_CELLS = Parameter[tuple[str, ...]](
    key="synthesis.avoid_cells",
    help="cells of that library that must not be used",
    kind="patterns",
    applies=has_liberty,
    use=FOR_LIBERTY,
)
GOAL = Parameter[Goal](
    key="synthesis.goal",
    help="what the mapping to standard cells aims at",
    choices=get_args(Goal),
    default="area",
    applies=is_asic,
    use=FOR_ASIC,
)
SRAM_WORDS = Parameter(
    key="synthesis.sram_words",
    help="the words from which a core's memory is an SRAM, and not flip-flops",
    kind="integer",
    default=technology.SRAM_WORDS,
    minimum=1,
    maximum=2**30,
    applies=is_asic,
    use=FOR_ASIC,
)


def technology_of(params: Params) -> Technology:
    return Technology(
        params[TARGET],
        params.get(LIBERTY),
        params.get(AVOID_CELLS, ()),
        params[GOAL],
        params[SRAM_WORDS],
    )
