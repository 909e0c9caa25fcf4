"""Ask ABC whether a signal of a sequential circuit can ever be true."""

import re
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from cryptodse.errors import StageError, TimeLimitError
from cryptodse.synth.aig import FALSE, Aig, Inputs
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain

# Both keep the circuit's inputs as they are, so their counterexamples fit it.
PDR = "pdr"  # property-directed reachability: a proof without a bound, or a counterexample
BMC = "bmc3"  # bounded model checking: only counterexamples, but it finds deep ones sooner
_PROVED = re.compile(rb"^Property proved\.", re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    """What ABC finds out about a goal.

    `never` if that is proved, or a `stimulus` that ends with the signal true, or neither.
    """

    never: bool = False
    stimulus: list[Inputs] | None = None

    @property
    def is_decided(self) -> bool:
        return self.never or self.stimulus is not None


def can_be_true(
    tools: Toolchain,
    folder: Path,
    aig: Aig,
    signal: int,
    engine: str,
    seconds: float,
    cut: Collection[int] = (),
) -> Answer:
    """The latches in `cut` first count as free inputs, which allows more runs than there are.

    So a proof holds for the whole circuit. A counterexample is replayed on that, and if it does
    not fit, ABC is asked again with nothing cut.
    """
    began = time.monotonic()
    if signal == FALSE:
        return Answer(never=True)
    data, inputs = aig.to_aiger([signal], cut)
    (folder / "problem.aig").write_bytes(data)
    found, log = folder / "found.txt", folder / LOG_NAME
    found.unlink(missing_ok=True)
    log.touch()
    earlier = log.stat().st_size
    script = f"read_aiger problem.aig; {engine}; write_cex -a {found.name}"
    abc = tools.yosys.path.with_name("yosys-abc")
    try:
        run_tool("ABC", [abc, "-s", "-c", script], folder, seconds=max(seconds, 0))
    except TimeLimitError:
        return Answer()
    if _PROVED.search(log.read_bytes()[earlier:]):
        return Answer(never=True)
    if not found.exists():
        return Answer()
    _, *cycles = found.read_text().partition("#")[0].splitlines()
    stimulus: list[Inputs] = [dict(zip(inputs, map(int, each), strict=True)) for each in cycles]
    if aig.simulate(stimulus, [signal])[-1:] == [[1]]:
        return Answer(stimulus=stimulus)
    if cut:
        return can_be_true(tools, folder, aig, signal, engine, seconds - (time.monotonic() - began))
    raise StageError("ABC gave a counterexample that does not replay", log)
