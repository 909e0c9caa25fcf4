"""RSA's exponentiations. Every modulus is odd, and has its top bit set."""

from cryptodse.primitives.pka.microcode.power import Power
from cryptodse.primitives.pka.microcode.workspace import Number, Workspace

USUAL_EXPONENT = 2**16 + 1
EXPONENT_BITS = 32


def _enter_montgomery_form(space: Workspace, one: Number, r_squared: Number) -> None:
    """Find R and R^2 mod N. The second is 2^bits in that form: a power of 2, squared some times."""
    space.invert_modulus()
    one.set(space.zero().plain_subtract(space.modulus))
    squarings = 4 if space.on_cpu else 5  # whichever costs least together with the doublings
    r_squared.set(one)
    with space.repeat(space.bits >> squarings):
        r_squared.set(r_squared.doubled())
    with space.repeat(squarings):
        r_squared.set(r_squared.squared())


class RsaPublic:
    """The microcode of RSA's public operation."""

    def __init__(self, bits: int, *, on_cpu: bool) -> None:
        self.space = space = Workspace(bits, on_cpu=on_cpu)
        self._power = Power(space, space.table(4), EXPONENT_BITS, is_public=True)
        self._r_squared = space.register()

    def usual(self) -> None:
        """In: n and s. Out: s^65537 mod n."""
        space, s, result = self.space, self._power.base, self._power.result
        space.call(self._begin)
        result.set(s * self._r_squared)
        with space.repeat(16):
            result.set(result.squared())
        space.output(s * result)  # as s is not in Montgomery form, neither is this

    def general(self) -> None:
        """In: n, s, and a number with e in its top 32 bits. Out: s^e mod n."""
        space, power = self.space, self._power
        space.call(self._begin)
        power.base.set(power.base * self._r_squared)
        power.exponent.set(space.input())
        space.output(power.run() * space.constant(1))

    def _begin(self) -> None:
        self.space.modulus.set(self.space.input())
        self._power.base.set(self.space.input())
        _enter_montgomery_form(self.space, self._power.one, self._r_squared)


class RsaPrivate:
    """The microcode of RSA's private operation, whose numbers have half the key's bits."""

    def __init__(self, bits: int, *, on_cpu: bool) -> None:
        half = bits // 2
        self.space = space = Workspace(half, on_cpu=on_cpu)
        self._power = Power(space, space.table(16), half, is_public=False)
        self._whole = space.register(bits)
        self._low, self._high = self._whole.part(0, half), self._whole.part(half, half)
        self._r_squared, self._q, self._modulo_q = space.registers(3)

    def private(self) -> None:
        """In: m, q, d mod q - 1, p, d mod p - 1, and 1 / q mod p. Out: m^d mod p q, by the CRT."""
        space, result = self.space, self._power.result
        self._low.set(space.input())
        self._high.set(space.input())
        space.call(self._modulo_next_prime)
        self._q.set(space.modulus)
        self._modulo_q.set(result * space.constant(1))
        space.call(self._modulo_next_prime)

        multiple = space.input() * (result - self._modulo_q * self._r_squared)
        self._low.set(self._modulo_q)
        self._high.set(space.zero())
        self._whole.set(space.whole_product(self._q, multiple).plain_add(self._whole))
        space.output(self._whole)

    def _modulo_next_prime(self) -> None:
        space, power, r_squared = self.space, self._power, self._r_squared
        space.modulus.set(space.input())
        power.exponent.set(space.input())
        _enter_montgomery_form(space, power.one, r_squared)
        power.base.set(self._low * r_squared + self._high * r_squared * r_squared)
        power.run()
