"""What every kind of user's core has in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.interfaces.algorithm import Algorithm, InputError, built_in_algorithms
from cryptodse.interfaces.c_source import header
from cryptodse.interfaces.design import Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.kinds.hashing.algorithm import Hash
from cryptodse.user.algorithms import declarations
from cryptodse.user.read_rtl import ReadRtl
from cryptodse.user.rtl import Rtl

C_FOLDER = Path(__file__).parent / "c"


@dataclass(frozen=True)
class OwnPrimitive(Primitive):
    """A user's core.

    It stands in for the built-in primitive named `family`, or is a family of its own.
    """

    family: str
    held: tuple[Algorithm, ...]
    rtl: Rtl
    parameters: tuple[Parameter, ...] = field(repr=False)
    definition: str

    @property
    def name(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.family

    @property
    def algorithms(self) -> tuple[Algorithm, ...]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.held

    @property
    def own_name(self) -> str:
        return self.rtl.name

    @property
    def origin(self) -> str:
        return self.definition

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*self.parameters, built_in_algorithms(self.held, default=self.held))

    def imported_rtl(self, params: Params) -> Sequence[ReadRtl]:
        values = {each.key.removeprefix("core."): params[each.key] for each in self.parameters}
        return (ReadRtl(self.rtl, Params(values)),)

    def check(self, params: Params, algorithm: Algorithm) -> None:
        if self.hashes_in_one_shot and isinstance(algorithm, Hash):
            for key in ("system.os.chunk_bytes", "rocc.command"):
                if params.get(key) not in (None, 0, "batch"):
                    raise InputError(key, f"{self.own_name} needs a whole message at once")

    def api(self, descriptors: str) -> Sources:
        return {
            f"cdse_{self.family}.h": declarations(self.held),
            "algorithms.h": header(descriptors),
        }
