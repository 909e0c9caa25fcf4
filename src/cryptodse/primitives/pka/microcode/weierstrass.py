"""ECDSA and ECDH on NIST's curves.

Points are projective, (X : Y : Z) for (X / Z, Y / Z), with coordinates in Montgomery form. The
addition law is Renes, Costello and Batina's (2016). It holds for every pair of points: equal,
opposite or at infinity. So there is no special case to branch on.
"""

from functools import cached_property

from cryptodse.primitives.pka.curves import Curve
from cryptodse.primitives.pka.microcode.comb import TEETH, comb_points
from cryptodse.primitives.pka.microcode.power import Power
from cryptodse.primitives.pka.microcode.steps import Field
from cryptodse.primitives.pka.microcode.workspace import Number, Table, Workspace

_WINDOW = 4


class Weierstrass:
    """The microcode of one curve. `sum` is the point so far, and `term` the next to be added."""

    def __init__(self, curve: Curve, *, on_cpu: bool) -> None:
        self.space = space = Workspace(curve.bits, on_cpu=on_cpu)
        self._curve = curve
        self._coordinates = Field(curve.name, curve.p)
        self._scalars = Field(f"order_of_{curve.name}", curve.n)
        self._sum, self._term = space.registers(3), space.registers(3)
        self._teeth = space.registers(TEETH)
        self._scalar, self._b, self._r, self._is_on_curve = space.registers(4)
        self._table = space.table(1 << _WINDOW)
        self._power = Power(space, self._table, curve.bits, is_public=True)

    # The commands.

    def keygen(self) -> None:
        """In: d, from 1 to n - 1. Out: the x and y of d G."""
        space = self.space
        self._scalar.set(space.input())
        self._use_coordinates()
        space.call(self._multiply_generator)
        z_inverse = self._inverse_of(self._sum[2])
        for coordinate in self._sum[:2]:
            space.output(coordinate * z_inverse * space.constant(1))

    def derive(self) -> None:
        """In: d, and Q's x and y. Out: the x of d Q, and 1. Both are 0 if Q is off the curve."""
        space, (x, _, z) = self.space, self._sum
        self._scalar.set(space.input())
        self._use_coordinates()
        space.call(self._tabulate_input)
        with space.repeat(self._curve.bits // _WINDOW):
            for _ in range(_WINDOW):
                space.call(self._double)
            self._add_multiple(is_public=False)
        space.output(self._inverse_of(z) * x * self._is_on_curve)
        space.output(self._is_on_curve)

    def sign(self) -> None:
        """In: the nonce k, d and the digest. Out: r and s."""
        space, r, (x, _, z) = self.space, self._r, self._sum
        self._scalar.set(space.input())
        self._use_coordinates()
        space.call(self._multiply_generator)
        r.set(self._inverse_of(z) * x * space.constant(1))

        space.use_field(self._scalars)
        r.set(r.reduced())
        nonce_inverse = self._inverse_of(self._in_form(self._scalar))
        s = (space.input() * self._in_form(r) + space.input().reduced()) * nonce_inverse
        space.output(r)
        space.output(s)

    def verify(self) -> None:
        """In: r, s, the digest, and Q's x and y. Out: whether Q is on the curve; the verdict."""
        space, curve, r, s = self.space, self._curve, self._r, self._scalar
        is_in_range = space.register()
        space.use_field(self._scalars)
        r.set(space.input())
        s.set(space.input())
        is_in_range.set(r.is_below(space.modulus).only_if(r.is_positive()))
        is_in_range.set(is_in_range.only_if(s.is_below(space.modulus), s.is_positive()))
        s_inverse = self._inverse_of(self._in_form(s))
        self._teeth[0].set(space.input() * s_inverse)
        self._scalar.set(r * s_inverse)

        # Both products share their doublings. The generator's comb needs only the last quarter.
        self._use_coordinates()
        space.call(self._spread_teeth)
        space.call(self._tabulate_input)
        windows = curve.bits // _WINDOW
        with space.repeat(windows - windows // TEETH):
            for _ in range(_WINDOW):
                space.call(self._double)
            self._add_multiple(is_public=True)
        with space.repeat(windows // TEETH):
            for _ in range(_WINDOW):
                space.call(self._public_comb_step)
            self._add_multiple(is_public=True)

        # X / Z is r mod n if it is r or, where that is below p, r + n.
        x, _, z = self._sum
        first = self._in_form(r)
        second = first + self._constant(curve.n)
        may_wrap = r.is_below(space.constant(curve.p - curve.n))
        matches = (first * z - x).is_zero().plain_add((second * z - x).is_zero().only_if(may_wrap))
        space.output(self._is_on_curve)
        space.output(matches.only_if(z.is_positive(), is_in_range, self._is_on_curve))

    # Fields.

    def _use_coordinates(self) -> None:
        self.space.use_field(self._coordinates)
        self._b.set(self._constant(self._curve.b))

    @property
    def _modulus(self) -> int:
        assert self.space.field.value
        return self.space.field.value

    def _form_of(self, value: int) -> int:
        return (value << self._curve.bits) % self._modulus

    def _constant(self, value: int) -> Number:
        return self.space.constant(self._form_of(value))

    def _in_form(self, plain: Number) -> Number:
        return plain * self._constant(1 << self._curve.bits)

    def _inverse_of(self, value: Number) -> Number:
        return self._power.inverse_of(value, self._modulus, self._form_of(1))

    # Points.

    def _set_to_infinity(self, point: list[Number]) -> None:
        point[0].set(self.space.zero())
        point[1].set(self._constant(1))
        point[2].set(self.space.zero())

    def _double(self) -> None:
        """The tangent's slope is w / s. Infinity becomes (0 : 0 : 0), which `_add` mends."""
        x, y, z = self._sum
        w = ((x - z) * (x + z)).tripled()
        s = (y * z).doubled()
        ys = y * s
        b = (x * ys).doubled()
        h = w.squared() - b - b
        x.set(h * s)
        y.set(w * (b - h) - ys.squared().doubled())
        z.set(s.squared() * s)

    def _add(self) -> None:
        (x1, y1, z1), (x2, y2, z2), b = self._sum, self._term, self._b
        y1.set(y1 + y1.is_zero())  # no point of the curve has Y = 0
        xx, yy, zz = x1 * x2, y1 * y2, z1 * z2
        xy = (x1 + y1) * (x2 + y2) - xx - yy
        yz = (y1 + z1) * (y2 + z2) - yy - zz
        xz = (x1 + z1) * (x2 + z2) - xx - zz
        u = (xz - b * zz).tripled()
        above, below = yy + u, yy - u
        zz3 = zz.tripled()
        v = (b * xz - xx - zz3).tripled()
        w = xx.tripled() - zz3
        x1.set(xy * above - yz * v)
        y1.set(below * above + w * v)
        z1.set(yz * below + xy * w)

    # Multiples of the generator.

    def _multiply_generator(self) -> None:
        self._teeth[0].set(self._scalar)
        self._spread_teeth()
        self._set_to_infinity(self._sum)
        with self.space.repeat(self._curve.bits // TEETH):
            self._comb_step(is_public=False)

    def _spread_teeth(self) -> None:
        """Each tooth is the scalar, shifted so that another quarter of it is on top."""
        for above, tooth in zip(self._teeth, self._teeth[1:], strict=False):
            tooth.set(above)
            with self.space.repeat(self._curve.bits // TEETH):
                tooth.set(tooth.plain_add(tooth))

    def _public_comb_step(self) -> None:
        self._comb_step(is_public=True)

    def _comb_step(self, *, is_public: bool) -> None:
        space, (x, y, z) = self.space, self._term
        space.call(self._double)
        space.take_digit(*self._teeth)
        xs, ys = zip((0, 1), *comb_points(self._curve), strict=True)
        x.set(space.constant_at_digit([*map(self._form_of, xs)], is_public=is_public))
        y.set(space.constant_at_digit([*map(self._form_of, ys)], is_public=is_public))
        z.set(self._constant(1).only_if(x.is_positive()))  # of these, only infinity has x = 0
        space.call(self._add)

    # Multiples of another point.

    @cached_property
    def _multiples(self) -> list[Table]:
        """One table for each coordinate. No inversion is under way while they are in use."""
        return [self._table, self.space.table(1 << _WINDOW), self.space.table(1 << _WINDOW)]

    def _tabulate_input(self) -> None:
        """Read a point, check it, and list its multiples. The sum is left at infinity."""
        space, (x, y, z), is_on_curve = self.space, self._term, self._is_on_curve
        x.set(space.input())
        y.set(space.input())
        is_on_curve.set(x.is_below(space.modulus).only_if(y.is_below(space.modulus)))
        x.set(self._in_form(x))
        y.set(self._in_form(y))
        z.set(self._constant(1))
        error = x.squared() * x - x.tripled() + self._b - y.squared()
        is_on_curve.set(is_on_curve.only_if(error.is_zero()))

        self._set_to_infinity(self._sum)
        for multiple in range(1 << _WINDOW):
            if multiple:
                space.call(self._add)
            for table, coordinate in zip(self._multiples, self._sum, strict=True):
                table[multiple].set(coordinate)
        self._set_to_infinity(self._sum)

    def _add_multiple(self, *, is_public: bool) -> None:
        self.space.take_digit(*[self._scalar] * _WINDOW)
        for table, coordinate in zip(self._multiples, self._term, strict=True):
            coordinate.set(table.at_digit(is_public=is_public))
        self.space.call(self._add)
