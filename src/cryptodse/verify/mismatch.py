"""Say how an output differs from the reference's."""


def mismatch(actual: bytes, expected: bytes) -> str | None:
    if actual == expected:
        return None
    if len(actual) != len(expected):
        return f"the output has {len(actual)} bytes, and the reference {len(expected)}"
    first = next(n for n, byte in enumerate(actual) if byte != expected[n])
    return (
        f"the output differs from the reference from byte {first}: "
        f"got {actual[first:][:16].hex()}, expected {expected[first:][:16].hex()}"
    )
