"""The keys that give an engine a queue of descriptors, and several cores behind it."""

from cryptodse.interfaces.design import Primitive
from cryptodse.interfaces.params import Parameter, Params

INSTANCES = Parameter(
    key="core.instances",
    help="how many cores share the messages of a batch; several have a queue",
    choices=(1, 2, 4, 8),
    default=1,
)
QUEUE = Parameter(
    key="core.queue",
    help="whether the engine fetches a batch's commands itself, and leaves the CPU free",
    choices=(False, True),
    default=False,
    applies=lambda params: params[INSTANCES] == 1,
)


def queue_parameters(primitive: Primitive) -> tuple[Parameter, ...]:
    return (QUEUE, INSTANCES) if primitive.takes_batches else ()


def has_queue(params: Params) -> bool:
    return params[QUEUE] or params[INSTANCES] > 1
