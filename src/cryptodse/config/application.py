"""The designs for an application that is yet to run, and so may ask for any algorithm."""

from dataclasses import replace

from cryptodse.config.document import Section, from_option
from cryptodse.config.keys import algorithm_key, coupling_key
from cryptodse.config.load import load_points
from cryptodse.config.values import axis, single
from cryptodse.errors import UsageError
from cryptodse.interfaces.algorithm import CORE_ALGORITHMS, Algorithm
from cryptodse.interfaces.design import Primitive
from cryptodse.points.layout import CORE_NAME
from cryptodse.points.point import Point
from cryptodse.registry import Registry
from cryptodse.trace.operations import role_of
from cryptodse.user.trace import Trace


def points_for_anything(settings: Section, known: Registry) -> list[Point]:
    """One chip with an engine for each family. It can have only one mailbox, so then one for each.

    A user's core takes its family's place. `core.algorithms` leaves out all that it does not name.
    """
    cores = {core.name: core for core in (*known.primitives, *reversed(known.own))}
    for given in (each for key, each in settings.items() if key.endswith(CORE_ALGORITHMS.key)):
        axis(algorithm_key(known), given)  # which refuses an unknown name
    held = {family: _held(core, settings) for family, core in cores.items()}
    held = {family: algorithms for family, algorithms in held.items() if algorithms}
    if not held:
        raise UsageError(f"{CORE_ALGORITHMS.key} names nothing that OpenSSL could use")
    coupling = known.couplings[str(single(coupling_key(known), settings["coupling"]))]
    chips = [[family] for family in held] if coupling.has_guest else [[*held]]

    def point_with(families: list[str]) -> Point:
        # Each core's are those that the application uses.
        own = {key: each for key, each in settings.items() if not key.endswith(CORE_ALGORITHMS.key)}
        for core in (cores[family] for family in families if coupling.has_hardware):
            key = f"engines.{core.name}.{CORE_NAME}"
            if core in known.own and CORE_NAME not in own:
                own.setdefault(key, from_option(key, core.label, "--config"))
        uses = Trace.of("openssl", (each for family in families for each in held[family]))
        if coupling.has_guest:  # whose own CPU does the hashing that a signature needs
            uses = replace(uses, uses=tuple(each.name for each in held[families[0]]))
        (point,), _ = load_points(own, Registry(known.primitives, known.own, uses, known.own_cpus))
        return point

    return [*map(point_with, chips)]


def _held(core: Primitive, settings: Section) -> list[Algorithm]:
    spellings = (f"engines.{core.name}.{CORE_ALGORITHMS.key}", CORE_ALGORITHMS.key)
    given = next(filter(None, map(settings.get, spellings)), None)
    named = given and {value.text.strip().lower() for value in given.values}
    return [each for each in core.algorithms if role_of(each) and (not named or each.name in named)]
