"""The back end that places and routes a design, for its frequency."""

from dataclasses import replace

from cryptodse.interfaces.metrics import Metric, Source
from cryptodse.interfaces.params import Parameter, Params
from cryptodse.measure.backend import Backend, Figures, Measured
from cryptodse.measure.clock import ROUTE
from cryptodse.measure.limits import Limits
from cryptodse.measure.throughput import OPERATIONS_PER_SECOND, THROUGHPUT_MBPS, rate, throughput_at
from cryptodse.points.point import Point
from cryptodse.stages.stage import Stage
from cryptodse.synth.route import Route, SynthesiseRegistered
from cryptodse.synth.targets import ROUTED_DEVICES, ROUTED_TARGET, TARGET


def _is_routed(params: Params) -> bool:
    return params[TARGET] == ROUTED_TARGET and params[PLACE_AND_ROUTE] is not False


PLACE_AND_ROUTE = Parameter[bool | str](
    key="synthesis.place_and_route",
    help="route for fmax; `pareto` routes only the front over cycles, LUTs and logic depth",
    choices=(False, True, "pareto"),
    default=False,
    applies=lambda params: params[TARGET] == ROUTED_TARGET,
    use=f"{TARGET.key} {ROUTED_TARGET}",
)
_WHEN_ROUTED = f"{PLACE_AND_ROUTE.key} on {ROUTED_TARGET}"
ROUTE_CPU = Parameter(
    key="synthesis.route_cpu",
    help="route the CPU together with what the design adds",
    choices=(False, True),
    default=False,
    applies=_is_routed,
    use=_WHEN_ROUTED,
)
DEVICE = Parameter(
    key="synthesis.device",
    help="the size of the device",
    choices=ROUTED_DEVICES,
    default="45k",
    applies=_is_routed,
    use=_WHEN_ROUTED,
)
SEED = Parameter(
    key="synthesis.seed",
    help="the placer's seed",
    kind="integer",
    default=1,
    minimum=1,
    maximum=2**31 - 1,
    applies=_is_routed,
    use=_WHEN_ROUTED,
)

ROUTING = Source(PLACE_AND_ROUTE.key, _is_routed)
FMAX_MHZ = Metric(
    name="fmax_mhz",
    title="Routed fmax",
    unit="MHz",
    source=ROUTING,
    scaling="fixed",
    decimals=None,
    combine=min,
    higher_is_better=True,
    noisy=True,
    gated=True,
    shown="always",
    short_heading="Routed\nMHz",
)
ROUTED_THROUGHPUT_MBPS = replace(
    rate("routed_throughput_mbps", "Throughput at fmax", "Mb/s", ROUTING),
    short_heading="Mb/s\nat fmax",
)
ROUTED_OPERATIONS_PER_SECOND = replace(
    rate("routed_operations_per_second", "Throughput at fmax", "op/s", ROUTING),
    short_heading="op/s\nat fmax",
)
_AT_FMAX = {
    THROUGHPUT_MBPS: ROUTED_THROUGHPUT_MBPS,
    OPERATIONS_PER_SECOND: ROUTED_OPERATIONS_PER_SECOND,
}


class PlaceAndRoute(Backend):
    """Routes a design with nextpnr, and works out the throughput at its frequency."""

    metrics = (FMAX_MHZ, *_AT_FMAX.values())
    parameters = (PLACE_AND_ROUTE, ROUTE_CPU, DEVICE, SEED)

    def stages(self, point: Point, limits: Limits) -> dict[str, Stage]:
        """With `pareto` the sweep adds the stage later, once it knows the front."""
        if point.params[PLACE_AND_ROUTE] is True and (routing := routing_of(point)):
            return {ROUTE: routing}
        return {}

    def figures(self, measured: Measured) -> Figures:
        fmax_mhz = measured.facts.get(ROUTE, {}).get(FMAX_MHZ.name)
        if fmax_mhz is None:  # it was not routed, or does not fit
            return {}
        rates = throughput_at(measured, fmax_mhz)
        return {FMAX_MHZ: fmax_mhz} | {_AT_FMAX[metric]: value for metric, value in rates.items()}


def routes_cpu(point: Point) -> bool:
    """A mailbox's CPU is part of what the design adds, so it is always routed."""
    return point.params[ROUTE_CPU] or bool(point.design.guest)


def routing_of(point: Point) -> Route | None:
    """`None` unless the point asks for routing and has something to route."""
    with_cpu = routes_cpu(point)
    if not _is_routed(point.params) or not (with_cpu or point.design.has_hardware):
        return None
    netlist = SynthesiseRegistered(point.design.hardware, with_cpu)
    return Route(netlist, point.params[DEVICE], point.params[SEED])
