from amaranth import Array, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class SigmaAdd(wiring.Component):
    """rd = rs2 plus one of SHA-256's four mixing functions of rs1, as funct3 chooses."""

    word: In(32)
    rs1: In(32)
    rs2: In(32)
    result: Out(32)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        x, turn = self.rs1, self.rs1.rotate_right
        mixes = [
            turn(2) ^ turn(13) ^ turn(22),
            turn(6) ^ turn(11) ^ turn(25),
            turn(7) ^ turn(18) ^ x >> 3,
            turn(17) ^ turn(19) ^ x >> 10,
        ]
        m.d.comb += self.result.eq(Array(mixes)[self.word[12:14]] + self.rs2)
        return m
