"""Read a circuit in AIGER's ASCII form, as Yosys writes it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class AigerFile:
    """All numbers are the file's own literals."""

    inputs: list[int]
    latches: list[int]
    next_states: list[int]
    initial_values: list[int]  # 0, 1, or the latch itself if it has none
    outputs: list[int]
    gates: list[tuple[int, ...]]  # an output and two inputs, each gate after those that it reads
    symbols: dict[str, list[str]]  # by the format's keys: i0, l0, o0 and so on

    @staticmethod
    def read(path: Path) -> "AigerFile":
        lines = iter(path.read_text(errors="replace").partition("\nc\n")[0].splitlines())
        counts = [int(word) for word in next(lines).split()[2:6]]
        inputs, latches, outputs, gates = (
            [tuple(map(int, next(lines).split())) for _ in range(count)] for count in counts
        )
        return AigerFile(
            inputs=[literal for (literal,) in inputs],
            latches=[latch[0] for latch in latches],
            next_states=[latch[1] for latch in latches],
            initial_values=[latch[2] if latch[2:] else 0 for latch in latches],
            outputs=[literal for (literal,) in outputs],
            gates=gates,
            symbols={key: names for key, *names in map(str.split, lines)},
        )
