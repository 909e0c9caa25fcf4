"""What can run under Linux, and with which keys."""

from collections.abc import Sequence
from dataclasses import replace

from cryptodse.couplings.dma.coupling import COMPLETION
from cryptodse.couplings.mailbox.coupling import MAILBOX_COMPLETION
from cryptodse.interfaces.algorithm import Algorithm, InputError
from cryptodse.interfaces.design import FIRMWARE, Coupling, Engine, Primitive
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.interfaces.queue import QUEUE, has_queue
from cryptodse.interfaces.system import AF_ALG, IOCTL, OS_INTERFACE
from cryptodse.interfaces.workload import AAD_BYTES, BYTES, IV_BYTES
from cryptodse.kinds.hashing.kind import HASH
from cryptodse.kinds.keyed.algorithm import Keyed
from cryptodse.kinds.keyed.kind import KEYED
from cryptodse.kinds.public_key.kind import PUBLIC_KEY
from cryptodse.linux.names import registered_name, software_name
from cryptodse.user.driven import Driven

KERNELS_SOFTWARE = "kernel"  # a `firmware`
SERVED_KINDS = (HASH, KEYED, PUBLIC_KEY)
MOST_WHOLE_BYTES = 128 << 10  # of a message that a socket must hold all at once
_USUAL_IV_BYTES = 12


def obstacle(
    primitive: Primitive, coupling: Coupling, uses: Sequence[Algorithm] = ()
) -> str | None:
    """Why no process can use this engine for these algorithms, if so."""
    if isinstance(primitive, Driven) and coupling.has_hardware:
        return f"{primitive.label} has a driver of its own, which Linux's cannot hold"
    if not coupling.has_core:
        keeps_state = coupling.has_hardware and primitive.unit_keeps_state
        return (
            f"Linux would not save the state of {primitive.label}'s unit" if keeps_state else None
        )
    if not coupling.has_registers:
        return f"Linux's driver is for mmio, dma and mailbox, not {coupling.name}"
    for algorithm in uses or primitive.algorithms[:1]:
        if algorithm.kind not in SERVED_KINDS:
            return f"Linux's driver does not serve {algorithm.name}"
    return None


def as_under_linux(
    parameter: Parameter, coupling: Coupling, uses: Sequence[Algorithm]
) -> Parameter:
    """One of an engine's keys."""
    if parameter.key == COMPLETION.key:
        return replace(parameter, default="interrupt")
    if (
        parameter.key == FIRMWARE.key
        and not coupling.has_hardware
        and all(map(software_name, uses))
    ):
        return replace(parameter, choices=(*parameter.choices, KERNELS_SOFTWARE))
    return parameter


def interface_key(on_cores: Sequence[Algorithm]) -> Parameter[str]:
    return (
        OS_INTERFACE
        if all(map(registered_name, on_cores))
        else replace(OS_INTERFACE, default=IOCTL)
    )


def sleeps(engine: Engine) -> bool:
    return (
        engine.params[MAILBOX_COMPLETION if engine.coupling.has_guest else COMPLETION]
        == "interrupt"
    )


def check_engines(engines: Sequence[Engine]) -> None:
    if any(has_queue(each.params) for each in engines):
        raise InputError(QUEUE, "Linux's driver does not use a queue, or several cores")
    if len({sleeps(each) for each in engines if each.coupling.has_master}) > 1:
        raise InputError(
            COMPLETION, "the engines share an interrupt, so all or none must be polled"
        )


def check_use(engine: Engine, algorithm: Algorithm, params: Params) -> None:
    """`params` are the point's."""
    if engine.coupling.has_core and params[OS_INTERFACE] == AF_ALG:
        key = OS_INTERFACE.key
        if not registered_name(algorithm):
            raise InputError(key, f"{AF_ALG} does not reach {algorithm.name}; choose {IOCTL}")
    elif engine.params[FIRMWARE] == KERNELS_SOFTWARE:
        key = FIRMWARE.key
    else:
        return
    if not isinstance(algorithm, Keyed) or algorithm.rules.kind == "mac":
        return
    if (
        not algorithm.can_be_cut
        and params.get(BYTES, 0) + params.get(AAD_BYTES, 0) > MOST_WHOLE_BYTES
    ):
        raise InputError(
            key, f"{AF_ALG} takes {MOST_WHOLE_BYTES >> 10} KiB of {algorithm.name} at most"
        )
    if not algorithm.rules.iv_limits_length and params[IV_BYTES] != _USUAL_IV_BYTES:
        raise InputError(
            key, f"{AF_ALG} takes only an IV of {_USUAL_IV_BYTES} bytes for {algorithm.name}"
        )
