"""The tables and the S-box circuits that AES's software is compiled with."""

from cryptodse.interfaces.c_source import c_array, defines, header
from cryptodse.primitives.aes import circuit, field


def _round_tables(sbox: field.Table, column: tuple[int, ...]) -> list[int]:
    """Four tables, one for each row: the S-box and MixColumns of a lone byte."""
    first = [bytes(field.multiply(byte, factor) for factor in column) for byte in sbox]
    return [int.from_bytes(e[-row:] + e[:-row], "little") for row in range(4) for e in first]


def tables() -> str:
    contents = {
        "sbox": field.SBOX,
        "inverse_sbox": field.INVERSE_SBOX,
        "round_tables": _round_tables(field.SBOX, (2, 1, 1, 3)),
        "inverse_round_tables": _round_tables(field.INVERSE_SBOX, (14, 9, 13, 11)),
    }
    return header(defines({name: c_array(values) for name, values in contents.items()}))


def _function(name: str, gates: circuit.Circuit) -> str:
    lines = [f"uint32_t s{n} = planes[{n}];" for n in range(8)]
    for number, (kind, a, b) in enumerate(gates.gates, circuit.ONE + 1):
        lines.append(f"uint32_t s{number} = s{a} {kind} s{b};")
    lines += [f"planes[{n}] = s{signal};" for n, signal in enumerate(gates.outputs)]
    body = "".join(f"    {line}\n" for line in lines)
    return f"INLINE void {name}(uint32_t planes[8])\n{{\n{body}}}\n"


def _linear_part(affine: field.Table) -> field.Table:
    return tuple(value ^ affine[0] for value in affine)


def circuits() -> str:
    """The S-box and its inverse, both without the constant 0x63."""
    return header(
        _function("substitute", circuit.inversion(after=_linear_part(field.AFFINE))),
        _function("unsubstitute", circuit.inversion(before=_linear_part(field.UNDO_AFFINE))),
    )
