"""A counterexample as a VCD file."""

from collections.abc import Mapping, Sequence

from cryptodse.synth.aig import Aig, Inputs
from cryptodse.synth.aiger import Signals

HEADING = "$version cryptodse counterexample $end"
_CYCLE_NS = 10


def to_vcd(aig: Aig, stimulus: Sequence[Inputs], scopes: Mapping[str, Signals]) -> str:
    """Cycle n starts with a rising edge at 10 n ns. The signal `cycle` counts them."""
    lines = [HEADING, "$timescale 1 ns $end", "$scope module trace $end"]
    lines += ["$var wire 1 clk clk $end", "$var integer 32 cycle cycle $end"]
    codes: dict[tuple[int, ...], str] = {}  # a wire has several names, but one code
    for scope, signals in scopes.items():
        path: list[str] = []
        for *modules, name in sorted([scope, *name.split(".")] for name in signals):
            while path != modules[: len(path)]:
                path.pop()
                lines.append("$upscope $end")
            lines += [f"$scope module {module} $end" for module in modules[len(path) :]]
            path = modules
            bits = tuple(signals[".".join([*modules[1:], name])])
            code = codes.setdefault(bits, f"s{len(codes)}")
            plain = name.replace("[", "_").replace("]", "").replace("$", "_")
            lines.append(f"$var wire {len(bits)} {code} {plain} $end")
        lines += ["$upscope $end"] * len(path)
    lines += ["$upscope $end", "$enddefinitions $end"]

    watched = sorted({bit for bits in codes for bit in bits})
    shown: dict[str, str] = {}
    for cycle, values in enumerate(aig.simulate(stimulus, watched)):
        value_of = dict(zip(watched, values, strict=True))
        lines += [f"#{cycle * _CYCLE_NS}", "1clk", f"b{cycle:b} cycle"]
        for bits, code in codes.items():
            digits = "".join(str(value_of[bit]) for bit in reversed(bits))
            if shown.get(code) != digits:
                shown[code] = digits
                lines.append(f"b{digits} {code}")
        lines += [f"#{cycle * _CYCLE_NS + _CYCLE_NS // 2}", "0clk"]
    return "\n".join([*lines, f"#{len(stimulus) * _CYCLE_NS}", ""])
