"""Exponentiation with a fixed window, for RSA and for inversion modulo a prime."""

from cryptodse.primitives.pka.microcode.workspace import Number, Table, Workspace


class Power:
    """Raises `base` to the top `exponent_bits` of `exponent`, which it uses up, into `result`.

    The caller sets `one` too. The table's size is 2 to the window's bits.
    """

    def __init__(
        self, space: Workspace, table: Table, exponent_bits: int, *, is_public: bool
    ) -> None:
        self._space, self._table = space, table
        self._exponent_bits, self._is_public = exponent_bits, is_public
        self.one, self.base = table[0], table[1]
        self.exponent, self.result = space.registers(2)

    def run(self) -> Number:
        self._space.call(self._power)
        return self.result

    def inverse_of(self, value: Number, prime: int, one: int) -> Number:
        """By Fermat's little theorem. That of 0 is 0."""
        self.base.set(value)
        self.one.set(self._space.constant(one))
        self.exponent.set(self._space.constant(prime - 2))
        return self.run()

    def _power(self) -> None:
        space, table, result = self._space, self._table, self.result
        window = len(table.entries).bit_length() - 1
        for n in range(2, len(table.entries)):
            table[n].set(table[n - 1] * self.base if n % 2 else table[n // 2].squared())
        result.set(self.one)
        with space.repeat(self._exponent_bits // window):
            for _ in range(window):
                result.set(result.squared())
            space.take_digit(*[self.exponent] * window)
            result.set(result * table.at_digit(is_public=self._is_public))
