"""The netlists that together make a point's chip."""

from cryptodse.cpus.choice import GUEST_CPU, host_of
from cryptodse.measure.technology import technology_of
from cryptodse.points.point import Point
from cryptodse.synth.wiring import COUPLING, CPU, GUEST
from cryptodse.synth.yosys import Synthesise, SynthesiseCpu, SynthesiseSubsystem


def netlists_of(point: Point) -> dict[str, Synthesise]:
    """By part. The subsystem, with its cores, is under `COUPLING`."""
    design, technology = point.design, technology_of(point.params)
    netlists: dict[str, Synthesise] = {}
    if design.has_hardware:
        netlists[COUPLING] = SynthesiseSubsystem(technology, design.hardware)
    netlists[CPU] = SynthesiseCpu(technology, host_of(design))
    if design.guest:
        netlists[GUEST] = SynthesiseCpu(technology, GUEST_CPU)
    return netlists
