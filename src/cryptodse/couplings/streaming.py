"""What the couplings that carry a core's streams have in common."""

from abc import abstractmethod
from pathlib import Path

from cryptodse.gateware.gearbox import core_of
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.interfaces.attachment import Attachment
from cryptodse.interfaces.c_source import defines, header
from cryptodse.interfaces.core import COMMAND, MAX_COMMAND_BYTES, Core, Operation
from cryptodse.interfaces.design import Coupling, Engine, Primitive, Sources
from cryptodse.interfaces.params import Parameter
from cryptodse.interfaces.queue import has_queue
from cryptodse.resources import read_files

FOLDER = Path(__file__).parent


class StreamingCoupling(Coupling):
    """Gives the primitive's driver an `engine.h` with `engine_run` and the operations."""

    has_core = True

    @abstractmethod
    def attach(self, core: Core, slot: int) -> Attachment: ...

    @abstractmethod
    def transport(self, engine: Engine, slot: int) -> Sources:
        """C files, among them the `transport.h` that defines `engine_run`."""

    def parameters(self, primitive: Primitive, algorithm: Algorithm) -> tuple[Parameter, ...]:
        return primitive.core_parameters(algorithm)

    def hardware(self, engine: Engine, slot: int) -> Attachment:
        return self.attach(core_of(engine), slot)

    def firmware(self, engine: Engine, slot: int, isa: str) -> Sources:
        return driver_over(self.transport(engine, slot), engine)


def driver_over(transport: Sources, engine: Engine) -> Sources:
    operations = engine.primitive.operations(engine.params)
    layout = {
        "last_shift": COMMAND["last"].offset,
        "operation_shift": COMMAND["operation"].offset,
        "max_bytes": MAX_COMMAND_BYTES,
    }
    engine_h = header(
        defines(layout, "COMMAND_"),
        '#include "command.h"\n',
        defines({op.name: _literal(op) for op in operations}, "OP_"),
        defines({"takes_parts": engine.primitive.takes_parts}),
        defines({"has_queue": has_queue(engine.params)}),
        '#include "transport.h"\n',
    )
    driver = engine.primitive.driver(engine.params)
    return {"engine.h": engine_h, **read_files(FOLDER, "command.h"), **transport, **driver}


def _literal(operation: Operation) -> str:
    return f"((engine_op){{{operation.code}, {operation.window}, {operation.step}}})"
