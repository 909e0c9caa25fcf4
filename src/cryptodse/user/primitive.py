"""What every kind of user's core has in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.couplings.rocc import COMMANDS
from cryptodse.interfaces.algorithm import Algorithm, InputError, built_in_algorithms
from cryptodse.interfaces.design import Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.system import OS_CHUNK_BYTES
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
    origin: str  # a hash of its files, and of what the config says about it

    @property
    def name(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.family

    @property
    def algorithms(self) -> tuple[Algorithm, ...]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.held

    @property
    def label(self) -> str:
        """Its `core.name`."""
        return self.rtl.name

    def core_parameters(self, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*self.parameters, built_in_algorithms(self.held, default=self.held))

    def imported_rtl(self, params: Params) -> Sequence[ReadRtl]:
        """Stages that each write a `core.il` with a module which its hardware instantiates."""
        values = {each.key.removeprefix("core."): params[each.key] for each in self.parameters}
        return (ReadRtl(self.rtl, Params(values)),)

    def check(self, params: Params, algorithm: Algorithm) -> None:
        if not self.takes_parts and isinstance(algorithm, Hash):
            reason = f"{self.label} needs a whole message at once"
            if params[OS_CHUNK_BYTES]:
                raise InputError(OS_CHUNK_BYTES, reason)
            if params[COMMANDS] == "block":
                raise InputError(COMMANDS, reason)

    def public_header(self) -> Sources:
        return {f"cdse_{self.family}.h": declarations(self.held)}


def user_core_name(primitive: Primitive) -> str | None:
    """`None` for a built-in one."""
    return primitive.label if isinstance(primitive, OwnPrimitive) else None


def imported_rtl(engine: Engine) -> Sequence[ReadRtl]:
    if isinstance(engine.primitive, OwnPrimitive) and engine.coupling.has_hardware:
        return engine.primitive.imported_rtl(engine.params)
    return ()
