import struct

N = 256
POLYNOMIAL = struct.Struct(f"<{N}H")


def multiply(a: bytes, b: bytes) -> bytes:
    """Modulo x^256 + 1, with coefficients modulo 2^16."""
    product = [0] * (2 * N)
    second = POLYNOMIAL.unpack(b)
    for i, x in enumerate(POLYNOMIAL.unpack(a)):
        for j, y in enumerate(second):
            product[i + j] += x * y
    return POLYNOMIAL.pack(*((product[k] - product[k + N]) % 2**16 for k in range(N)))
