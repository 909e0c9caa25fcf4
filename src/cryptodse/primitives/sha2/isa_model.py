"""Zknh, shift by shift as the RISC-V scalar cryptography manual defines it."""

from collections.abc import Callable


def _xor_of_shifts(of_rs1: list[int], of_rs2: list[int]) -> Callable[[int, int, int], int]:
    """A positive amount shifts right, a negative one left."""

    def model(word: int, rs1: int, rs2: int) -> int:
        result = 0
        for value, amounts in ((rs1, of_rs1), (rs2, of_rs2)):
            for amount in amounts:
                result ^= value >> amount if amount > 0 else value << -amount
        return result & 0xFFFF_FFFF

    return model


def _rotations(*amounts: int) -> list[int]:
    return [shift for amount in amounts for shift in (amount, amount - 32)]


MODELS = {
    "sha256sum0": _xor_of_shifts(_rotations(2, 13, 22), []),
    "sha256sum1": _xor_of_shifts(_rotations(6, 11, 25), []),
    "sha256sig0": _xor_of_shifts([*_rotations(7, 18), 3], []),
    "sha256sig1": _xor_of_shifts([*_rotations(17, 19), 10], []),
    "sha512sum0r": _xor_of_shifts([-25, -30, 28], [7, 2, -4]),
    "sha512sum1r": _xor_of_shifts([-23, 14, 18], [9, -18, -14]),
    "sha512sig0l": _xor_of_shifts([1, 7, 8], [-31, -25, -24]),
    "sha512sig0h": _xor_of_shifts([1, 7, 8], [-31, -24]),
    "sha512sig1l": _xor_of_shifts([-3, 6, 19], [29, -26, -13]),
    "sha512sig1h": _xor_of_shifts([-3, 6, 19], [29, -13]),
}


def _sign_extended(narrow: Callable[[int, int, int], int]) -> Callable[[int, int, int], int]:
    def model(word: int, rs1: int, rs2: int) -> int:
        result = narrow(word, rs1 & 0xFFFF_FFFF, 0)
        return result | (result >> 31) * 0xFFFF_FFFF_0000_0000

    return model


def _wide(*rotations: int, shift: int = 64) -> Callable[[int, int, int], int]:
    def model(word: int, rs1: int, rs2: int) -> int:
        result = rs1 >> shift
        for amount in rotations:
            result ^= (rs1 << 64 | rs1) >> amount
        return result % (1 << 64)

    return model


MODELS_64 = {
    **{name: _sign_extended(model) for name, model in MODELS.items() if name.startswith("sha256")},
    "sha512sum0": _wide(28, 34, 39),
    "sha512sum1": _wide(14, 18, 41),
    "sha512sig0": _wide(1, 8, shift=7),
    "sha512sig1": _wide(19, 61, shift=6),
}
