"""The TRNG's declaration: its parameters, its hardware and its C."""

from dataclasses import dataclass, replace
from pathlib import Path

from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, Algorithm
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import Core, Operation
from cryptodse.interfaces.core_model import CoreModel
from cryptodse.interfaces.design import Coupling, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.kinds.hashing.request import HashRequest
from cryptodse.kinds.random import health
from cryptodse.kinds.random.conditioners import CONDITIONERS, HASH
from cryptodse.kinds.random.source import SAMPLE_CYCLES, Source
from cryptodse.primitives.trng.core import HashConditioner, TrngCore
from cryptodse.primitives.trng.model import TrngModel
from cryptodse.primitives.trng.operations import OPERATIONS
from cryptodse.resources import read_files

TRNG = Source("trng")
CONDITIONER = Parameter(
    key="core.conditioner",
    help="what makes output of raw samples: a vetted hash, or a cellular automaton that is not",
    choices=CONDITIONERS,
    default=HASH,
)


@dataclass(frozen=True)
class Trng(Primitive):
    """A TRNG. `hashes` is the family whose core conditions, and `helper` has the DRBG's cipher."""

    hashes: Primitive

    name = "trng"
    algorithms = (TRNG,)
    has_noise_source = True

    def coupled(self, coupling: Coupling) -> Coupling | None:
        return coupling if coupling.has_core else None

    def calls_helper(self, params: Params) -> bool:
        return True

    def as_built(self, algorithm: Algorithm, params: Params) -> Source:
        return replace(TRNG, conditioner=params[CONDITIONER])

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return CONDITIONER, SAMPLE_CYCLES

    def operations(self, params: Params) -> tuple[Operation, ...]:
        return OPERATIONS

    def core(self, params: Params) -> Core:
        conditioner = self._hash_conditioner() if params[CONDITIONER] == HASH else None
        return TrngCore(sample_cycles=params[SAMPLE_CYCLES], hash_conditioner=conditioner)

    def _hash_conditioner(self) -> HashConditioner:
        (algorithm,) = (each for each in self.hashes.algorithms if each.name == HASH)
        params = Params({CORE_ALGORITHMS.key: (HASH,)})
        window = HashRequest(bytes(health.WINDOW // 8))
        (command,) = self.hashes.model(params).commands(algorithm, window) or []
        return HashConditioner(self.hashes.core(params), command)

    def model(self, params: Params) -> CoreModel:
        return TrngModel(params[CONDITIONER])

    def state_bits(self, params: Params) -> int:
        return 2 * health.PATTERN

    def driver(self, params: Params) -> Sources:
        cutoffs = {"repetition": health.REPETITION_CUTOFF, "proportion": health.PROPORTION_CUTOFF}
        settings = {f"usual_{name}_cutoff": value for name, value in cutoffs.items()}
        seed_bytes = self.as_built(TRNG, params).seed_bytes
        return {
            **read_files(Path(__file__).parent / "c", "driver.c"),
            "settings.h": header(defines(settings)),
            "cdse_trng_seed.h": header(f"const size_t cdse_trng_seed_bytes = {seed_bytes};\n"),
        }
