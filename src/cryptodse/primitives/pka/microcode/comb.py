"""The table of a comb, which multiplies the generator with a quarter of the doublings."""

from functools import cache

from cryptodse.primitives.pka.curves import Curve

TEETH = 4
Point = tuple[int, int]


@cache
def comb_points(curve: Curve) -> list[Point]:
    """For each digit from 1: the sum of 2^(tooth * bits / TEETH) G over the digit's set bits."""
    points: list[Point] = []
    tooth = curve.generator
    for _ in range(TEETH):
        points += [tooth, *(_sum(curve, tooth, each) for each in points)]
        for _ in range(curve.bits // TEETH):
            tooth = _sum(curve, tooth, tooth)
    return points


def _sum(curve: Curve, first: Point, second: Point) -> Point:
    (x1, y1), (x2, y2), p = first, second, curve.p
    rise, run = (3 * x1 * x1 - 3, 2 * y1) if first == second else (y2 - y1, x2 - x1)
    slope = rise * pow(run, -1, p)
    x = (slope * slope - x1 - x2) % p
    return x, (slope * (x1 - x) - y1) % p
