"""What is known of a design's clock, in sentences."""

from collections.abc import Sequence

from cryptodse.measure.clock import runs_at_max_clock
from cryptodse.report.labels import number_text
from cryptodse.results.point import CriticalPath, PointResult

_VERBS = {"met": "meets", "doubtful": "may miss", "misses clock": "misses"}


def clock_texts(point: PointResult) -> list[str]:
    """For sentences about the point: what routing found, then what is left to the estimate."""
    texts = [_routing_text(point)] if point.routing else []
    if point.error_of_max_mhz and point.clock_verdict != "does not fit":
        texts.append(_estimate_text(point))
    return texts


def path_texts(point: PointResult) -> list[str]:
    if not (timing := point.timing):
        return []
    texts = [f"has its longest path {_ends(timing.path)}, by the estimate"]
    if timing.added_path and timing.added_path != timing.path:
        texts.append(f"has its longest path without the CPU {_ends(timing.added_path)}")
    return texts


def estimates_note(points: Sequence[PointResult]) -> list[str]:
    timings = [point.timing for point in points if point.timing]
    errors = [timing.error for timing in timings if timing.error]
    if errors:
        return [f"Est. MHz is by static timing, with the CPU, and may be {max(errors):.0%} off."]
    if timings:
        return ["A gate delay is an inverter's, driving four; MHz need a Liberty file."]
    return []


def _ends(path: CriticalPath) -> str:
    return f"from {path.start} to {path.end}"


def _routing_text(point: PointResult) -> str:
    routing = point.routing
    assert routing
    how = f"{'with' if routing.with_cpu else 'without'} the CPU, seed {routing.seed}"
    if routing.verdict == "does not fit":
        return f"does not fit the {routing.device} device ({how}): it needs {routing.overflow}"
    routed = f"routed at {point.metrics.fmax_mhz} MHz ({routing.device}, {how})"
    if runs_at_max_clock(point.params) or routing.verdict != point.clock_verdict:
        return f"is {routed}"
    return f"{_VERBS[routing.verdict]} its {point.clock_mhz} MHz clock: {routed}"


def _estimate_text(point: PointResult) -> str:
    estimate = (
        f"an estimated {number_text(point.max_mhz)} MHz"
        f"{' through the CPU' if point.routing else ''}, "
        f"which may be {point.error_of_max_mhz:.0%} off"
    )
    if not (point.timing and point.timing.verdict):
        return f"runs at {estimate}"
    return f"{_VERBS[point.timing.verdict]} its {point.clock_mhz} MHz clock: it reaches {estimate}"
