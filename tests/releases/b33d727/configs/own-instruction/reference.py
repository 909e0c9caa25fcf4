"""FIPS 180-4 section 4.1.2. Only the low 32 bits of a result count."""


def _turn(x: int, n: int) -> int:
    return x >> n | x << 32 - n


def add_sum0(rs1: int, rs2: int) -> int:
    return rs2 + (_turn(rs1, 2) ^ _turn(rs1, 13) ^ _turn(rs1, 22))


def add_sum1(rs1: int, rs2: int) -> int:
    return rs2 + (_turn(rs1, 6) ^ _turn(rs1, 11) ^ _turn(rs1, 25))


def add_sigma0(rs1: int, rs2: int) -> int:
    return rs2 + (_turn(rs1, 7) ^ _turn(rs1, 18) ^ rs1 >> 3)


def add_sigma1(rs1: int, rs2: int) -> int:
    return rs2 + (_turn(rs1, 17) ^ _turn(rs1, 19) ^ rs1 >> 10)
