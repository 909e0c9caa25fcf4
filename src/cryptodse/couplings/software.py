"""`software` and `tight`: the algorithm runs on the CPU, without or with added instructions."""

from dataclasses import replace

from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.attachment import Attachment, Instruction
from cryptodse.interfaces.design import FIRMWARE, Coupling, Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter


class Software(Coupling):
    """An algorithm on the plain CPU."""

    name = "software"
    summary = "no added hardware; the baseline"
    has_hardware = False
    firmware_keys = (FIRMWARE.key,)

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (replace(FIRMWARE, choices=primitive.firmwares),)

    def hardware(self, engine: Engine, slot: int) -> Attachment | None:
        return None

    def firmware(self, engine: Engine, slot: int, isa: str) -> Sources:
        return engine.primitive.software(engine.params, isa=isa, instructions=self.has_hardware)

    def indexes_by_secrets(self, engine: Engine, algorithm: Algorithm) -> bool:
        return engine.primitive.indexes_by_secrets(
            algorithm, engine.params, instructions=self.has_hardware
        )


class Tight(Software):
    """An algorithm on the CPU, helped by a few instructions that never wait."""

    name = "tight"
    summary = "a few instructions in the pipeline; the algorithm stays in software"
    has_hardware = True
    offloads_instructions = True

    def hardware(self, engine: Engine, slot: int) -> Attachment:
        return engine.primitive.instruction_unit(engine.params)

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return (*super().parameters(primitive, algorithm), *primitive.unit_parameters(algorithm))

    def instructions(self, engine: Engine, slot: int) -> list[Instruction]:
        return [*engine.primitive.instruction_models(engine.params)]

    def isa_extensions(self, engine: Engine) -> tuple[str, ...]:
        return engine.primitive.isa_extensions
