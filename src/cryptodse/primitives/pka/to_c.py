"""Compile the microcode to C, so that the software runs the same algorithms as the core."""

from collections.abc import Iterator, Mapping, Sequence

from cryptodse.interfaces.c_source import c_array, c_name, header
from cryptodse.interfaces.core import Operation
from cryptodse.primitives.pka.curves import CURVES
from cryptodse.primitives.pka.microcode.steps import (
    Item,
    Loop,
    Op,
    Program,
    Register,
    Routine,
    Step,
    routines_of,
)

# Each is a function of numbers.h or products.h, of its result, its operands and their words.
_BY_NAME = (
    *(Op.PLAIN_ADD, Op.PLAIN_SUBTRACT, Op.PRODUCT, Op.KEEP_IF, Op.LESS, Op.COPY, Op.CLEAR),
    *(Op.SCALE_25519, Op.INVERT_MODULUS),
)
_DIGIT_RULES = {
    Op.FIRST_BIT: "0, 0",
    Op.NEXT_BIT: "state->digit, 0",
    Op.CHANGED_BIT: "0, state->previous_bit",
}
_PARAMETERS = {
    "m": "word *m",
    "result": "word *result",
    "a": "const word *a",
    "b": "const word *b",
    "digit": "word digit",
    "entries": "word entries",
}


def program_name(operation: Operation) -> str:
    return f"program_{c_name(operation.name)}"


class CPrograms:
    """`programs.h`: a function for each routine, and one for each operation at each size."""

    def __init__(self, programs: Mapping[Operation, Program], xlen: int) -> None:
        self._programs, self._xlen = programs, xlen
        self._definitions: dict[str, str] = {}
        self._constants: dict[tuple[int, tuple[int, ...]], str] = {}
        routines = routines_of([each.routine for each in programs.values()])
        self._names = {each: f"{each.name}_{n}" for n, each in enumerate(routines)}

    def text(self) -> str:
        routines = [
            f"APART void {name}(word *m, machine *state)\n"
            f"{{\n{_indented(self._lines(each.body))}}}\n"
            for each, name in self._names.items()
        ]
        programs = [
            f"static const program {program_name(operation)} = "
            f"{{{self._names[each.routine]}, {each.memory_bits // self._xlen}}};"
            for operation, each in self._programs.items()
        ]
        return header(*self._definitions.values(), *routines, *programs, "")

    def _lines(self, items: Sequence[Item]) -> Iterator[str]:
        for item in items:
            if isinstance(item, Routine):
                yield f"{self._names[item]}(m, state);"
            elif isinstance(item, Loop):
                yield f"ROLLED for (int round = 0; round < {item.count}; round++) {{"
                yield from _indented(self._lines(item.body)).splitlines()
                yield "}"
            elif item.op != Op.AWAIT_DIGIT:
                yield self._statement(item)

    def _statement(self, step: Step) -> str:
        words = step.bits // self._xlen
        registers = {"result": step.result, "a": step.a, "b": step.b}
        operands = {name: self._place_of(each) for name, each in registers.items() if each}
        if step.values:
            operands["a"] = self._constant(step)
        match step.op:
            case op if op in _BY_NAME:
                return self._plain(op.name.lower(), step, operands)
            case Op.CONSTANT:
                return self._plain("copy", step, operands)
            case Op.INPUT:
                copying = self._plain("copy", step, operands | {"a": "state->in"})
                return f"{copying} state->in += {words};"
            case Op.OUTPUT:
                copying = self._plain("copy", step, {"result": "state->out"} | operands)
                return f"{copying} state->out += {words};"
            case Op.LOOK_UP | Op.LOOK_UP_CONSTANT if step.is_public:
                entry = f"{operands['a']} + {words} * state->digit"
                return self._plain("copy", step, operands | {"a": entry})
            case Op.LOOK_UP | Op.LOOK_UP_CONSTANT:
                choice = {"digit": "state->digit", "entries": str(step.entries)}
                return self._plain("look_up", step, operands | choice)
            case Op.ADD | Op.SUBTRACT:
                name = step.op.name.lower()
                body = f"{name}(result, a, b, MODULUS(m, {words}), {words});"
                return self._call(f"{name}_{step.bits}", body, operands | {"m": "m"}) + ";"
            case Op.MULTIPLY | Op.MULTIPLY_25519:
                return self._multiplication(step, operands | {"m": "m"})
            case _:
                body, shifted = f"return shift_left(result, {words});", {"result": operands["a"]}
                bit = self._call(f"shift_left_{step.bits}", body, shifted, "word")
                return f"take_bit(state, {_DIGIT_RULES[step.op]}, {bit});"

    def _multiplication(self, step: Step, operands: dict[str, str]) -> str:
        words, is_square = step.bits // self._xlen, step.a is step.b
        if step.field.folds:
            reduction = "reduce_25519"
        elif step.field.value in [curve.p for curve in CURVES]:
            reduction = f"reduce_{step.field.name}"
        else:
            reduction = "reduce_any"
        whole, factors = ("square", "a") if is_square else ("product", "a, b")
        if is_square:
            del operands["b"]
        reducing = self._call(
            f"{reduction}_{step.bits}",
            f"{reduction}(result, m, {words});",
            {"result": "result", "m": "m"},
        )
        body = f"{whole}(PRODUCT(m, {words}), {factors}, {words});\n    {reducing};"
        return self._call(f"{whole}_and_{reduction}_{step.bits}", body, operands) + ";"

    def _plain(self, name: str, step: Step, operands: Mapping[str, str]) -> str:
        body = f"{name}({', '.join(operands)}, {step.bits // self._xlen});"
        return self._call(f"{name}_{step.bits}", body, operands) + ";"

    def _call(self, name: str, body: str, arguments: Mapping[str, str], gives: str = "void") -> str:
        parameters = ", ".join(_PARAMETERS[each] for each in arguments)
        self._definitions[name] = f"APART {gives} {name}({parameters})\n{{\n    {body}\n}}\n"
        return f"{name}({', '.join(arguments.values())})"

    def _place_of(self, register: Register) -> str:
        assert register.address is not None
        return f"m + {register.address // self._xlen}"

    def _constant(self, step: Step) -> str:
        xlen = self._xlen
        name = self._constants.setdefault(
            (step.bits, step.values), f"constant_{len(self._constants)}"
        )
        places = range(0, step.bits, xlen)
        words = c_array((value >> n) % (1 << xlen) for value in step.values for n in places)
        self._definitions[name] = f"static const word {name}[] = {words};\n"
        return name


def _indented(lines: Iterator[str]) -> str:
    return "".join(f"    {line}\n" for line in lines)
