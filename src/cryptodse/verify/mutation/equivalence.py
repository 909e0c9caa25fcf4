"""Prove that a mutant cannot be told from the original through the design's ports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.stages.stage import UNKEYED, Artifact, Facts, Stage
from cryptodse.synth.aiger_file import AigerFile
from cryptodse.toolchain.process import LOG_NAME, run_tool
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.mutation.miter import Miter
from cryptodse.verify.mutation.observed import ObserveMutants

_CONFLICTS = 10_000
_SEARCHED_FRAMES = 48
_SECONDS = 60  # PDR has no limit on its work within a frame, so this backs the others up

# The engines refuse a circuit that has no latch left, hence `addflop`.
_REDUCE = "scleanup; &get; &fraig -x -C 200; &put; scleanup; addflop"
# Neither engine gives a verdict if reducing has left every output at a constant zero.
_PROVED = re.compile(r"Property proved|Miter: .* \? = +0 +U = +\d+ +S = +0 ")
_RAISED = re.compile(r"Output (\d+) of miter .* was asserted")
_UNDECIDED = re.compile("No output asserted|Explored all reachable states|Property UNDECIDED")


@dataclass(frozen=True)
class ProveEquivalent(Stage):
    """Its fact `proved` says that no legal inputs, however long, tell the mutant apart.

    `frames` and `rounds` bound the prover's effort, and not the length of the inputs. Each round
    lets one more register drift.
    """

    kind = "equivalence"
    typical_seconds = 3
    runs_only_its_imports = True

    observed: ObserveMutants = field(metadata=UNKEYED)
    number: int
    frames: int
    rounds: int

    def needs(self) -> Sequence[Stage]:
        return (self.observed,)

    def run(self, tools: Toolchain, inputs: Sequence[Artifact], folder: Path) -> Facts:
        observed = AigerFile.read(inputs[0].folder / "observed.aag")
        Miter(observed, self.number).write_bottleneck(folder / "miter.aig")
        if _PROVED.search(self._check_miter(tools, folder)):
            return {"proved": True}
        drifting: list[int] = []
        for _ in range(self.rounds):
            groups = Miter(observed, self.number, drifting).write(folder / "miter.aig")
            answer = self._check_miter(tools, folder)
            if not (raised := _RAISED.search(answer)):
                return {"proved": bool(_PROVED.search(answer))}
            if raised[1] == "0":  # a visible difference
                break
            drifting += groups[int(raised[1]) - 1]
        return {"proved": False}

    def _check_miter(self, tools: Toolchain, folder: Path) -> str:
        """What ABC printed. A bounded search comes first, as it finds a difference much sooner."""
        limits = f"-C {_CONFLICTS} -T {_SECONDS}"
        search = f"bmc3 -F {min(self.frames, _SEARCHED_FRAMES)} {limits}"
        script = f"read miter.aig; {_REDUCE}; write reduced.aig; print_miter; {search}"
        answer = _abc(tools, folder, script)
        if _RAISED.search(answer) or _PROVED.search(answer):
            return answer
        return _abc(tools, folder, f"read reduced.aig; pdr -y -F {self.frames} {limits}")

    def __str__(self) -> str:
        return f"prove mutant {self.number} equivalent: {self.observed.source}"


def _abc(tools: Toolchain, folder: Path, script: str) -> str:
    log = folder / LOG_NAME
    start = log.stat().st_size if log.exists() else 0
    abc = tools.yosys.path.with_name("yosys-abc")
    run_tool("ABC", [abc, "-c", script], folder)
    answer = log.read_bytes()[start:].decode()
    if not any(verdict.search(answer) for verdict in (_PROVED, _RAISED, _UNDECIDED)):
        raise StageError("ABC gave no verdict", log)
    return answer
