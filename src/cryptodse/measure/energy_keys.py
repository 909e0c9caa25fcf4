"""The keys that ask for an energy, and those that hold what is assumed for it."""

from cryptodse.interfaces.params import Parameter, Params
from cryptodse.measure.technology import FOR_ASIC, FOR_LIBERTY, has_liberty, is_asic

ENERGY = Parameter(
    key="synthesis.energy",
    help="simulate the workload on the gates, for its energy",
    choices=(False, True),
    default=False,
    applies=has_liberty,
    use=FOR_LIBERTY,
)
FOR_ENERGY = f"{ENERGY.key}, on {FOR_LIBERTY}"


def has_energy(params: Params) -> bool:
    return has_liberty(params) and params[ENERGY]


ENERGY_SAMPLES = Parameter(
    key="synthesis.energy_samples",
    help="about how many cycles of a longer run are simulated on the gates",
    kind="integer",
    default=10_000,
    minimum=100,
    maximum=1_000_000,
    applies=has_energy,
    use=FOR_ENERGY,
)
CLOCK_GATING = Parameter(
    key="synthesis.clock_gating",
    help="stop the clock of a sleeping CPU, and of an idle core or coupling",
    choices=(False, True),
    default=True,
    applies=has_energy,
    use=FOR_ENERGY,
)
MEMORY_WORD_PJ = Parameter[float](
    key="synthesis.memory_word_pj",
    help="the assumed energy to read or write 32 bits of memory",
    kind="number",
    default=20,
    maximum=10**6,
    applies=has_energy,
    use=FOR_ENERGY,
)
MEMORY_BIT_PW = Parameter[float](
    key="synthesis.memory_bit_pw",
    help="the assumed leakage of one bit of memory",
    kind="number",
    default=5,
    maximum=10**6,
    applies=has_energy,
    use=FOR_ENERGY,
)
MEMORY_BIT_GE = Parameter[float](
    key="synthesis.memory_bit_ge",
    help="the assumed area of one bit of SRAM, in gate equivalents",
    kind="number",
    default=0.5,
    maximum=1000,
    applies=is_asic,
    use=FOR_ASIC,
)


def gates_clocks(params: Params) -> bool:
    return has_energy(params) and params[CLOCK_GATING]
