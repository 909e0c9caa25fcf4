"""X25519 (RFC 7748), by Montgomery's ladder."""

from cryptodse.primitives.pka.microcode.power import Power
from cryptodse.primitives.pka.microcode.steps import Field
from cryptodse.primitives.pka.microcode.workspace import Table, Workspace

PRIME = 2**255 - 19
_A24 = 121665
# A product is not fully reduced, so sums are taken modulo twice the prime until the end.
_LOOSE, _EXACT = Field("twice_25519", 2 * PRIME, folds=True), Field("p25519", PRIME, folds=True)


class X25519:
    """The microcode of X25519."""

    def __init__(self, *, on_cpu: bool) -> None:
        self.space = space = Workspace(256, on_cpu=on_cpu)
        self._table = space.table(16)
        self._power = Power(space, self._table, 256, is_public=True)
        self._x = space.register()

    def multiply(self) -> None:
        """In: a clamped scalar, and u < 2^255. Out: the u of their product.

        The ladder holds two neighbouring multiples. It doubles the one that the bit names, and
        replaces the other by their sum. Nothing is swapped: (x, z) is whichever was doubled last,
        so it is doubled again unless the bit has changed. A clamped scalar ends on a 0.
        """
        space, x = self.space, self._x
        scalar, u, a24, z, other_x, other_z, *rest = self._table.entries  # until the inversion
        sums, differences = Table(rest[:2]), Table(rest[2:4])
        space.use_field(_LOOSE)
        scalar.set(space.input())
        u.set(space.input())
        a24.set(space.constant(_A24))
        x.set(space.constant(1))
        z.set(space.zero())
        other_x.set(u)
        other_z.set(x)
        space.take_digit(scalar)
        with space.repeat(255):
            sums[0].set(x + z)
            differences[0].set(x - z)
            sums[1].set(other_x + other_z)
            differences[1].set(other_x - other_z)
            da, cb = differences[1] * sums[0], sums[1] * differences[0]
            other_x.set((da + cb).squared())
            other_z.set((da - cb).squared() * u)

            space.take_change(scalar)
            aa, bb = sums.at_digit().squared(), differences.at_digit().squared()
            e = aa - bb
            x.set(aa * bb)
            z.set(e * (aa + e.times_small(a24)))
        x.set(self._power.inverse_of(z, PRIME, one=1) * x)
        space.use_field(_EXACT)
        space.output(x.reduced())
