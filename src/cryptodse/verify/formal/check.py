"""The check `formal`: proofs as findings."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cryptodse.errors import StageError
from cryptodse.soc.verilog import Generate
from cryptodse.stages.cache import Cache
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.verify.formal.plan import proofs_of
from cryptodse.verify.formal.prove import Prove
from cryptodse.verify.formal.report import ProofReport, Status
from cryptodse.verify.subject import Finding, Subject

CHECK = "formal"


@dataclass(frozen=True)
class FormalCheck:
    """The proofs of one `part` of a subject. All the work is in the cached stage `model`."""

    subject: Subject
    part: str
    model: Prove

    def log_in(self, logs: Path) -> Path:
        return logs / f"{self.subject.name}-{CHECK}-{self.part}.log"

    def traces_in(self, logs: Path) -> list[Path]:
        """Those that an earlier run has left."""
        return sorted(logs.glob(f"{self.log_in(logs).stem}.*.vcd"))

    def run(self, cache: Cache, logs: Path) -> list[Finding]:
        """Leaves a log in `logs`, and a trace for each broken rule."""
        log = self.log_in(logs)
        logs.mkdir(exist_ok=True)
        for stale in self.traces_in(logs):
            stale.unlink()
        finding = Finding(self.subject.name, CHECK, log=log, part=self.part)
        try:
            proof = cache.get(self.model)
        except StageError as error:
            _copy_log(error.log, log)
            return [replace(finding, summary=self.part, problems=[str(error)])]
        _copy_log(proof.folder / LOG_NAME, log)

        report = ProofReport.from_facts(proof.facts)
        for place, verdict in enumerate(report.verdicts):
            trace = ""
            if verdict.trace:
                copy = logs / f"{log.stem}.{verdict.trace}"
                shutil.copyfile(proof.folder / verdict.trace, copy)
                report.verdicts[place] = replace(verdict, trace=copy.name)
                trace = f"; trace: {copy}"
            if verdict.status == Status.FAILED:
                finding.problems.append(f"{verdict}{trace}")
            elif verdict.status == Status.UNDECIDED:
                finding.undecided.append(str(verdict))
        summary = f"{self.part}: {report}"
        return [replace(finding, summary=summary, seconds=report.seconds, proofs=report)]


def formal_checks(
    subject: Subject, exported: Sequence[Generate], seconds: int
) -> list[FormalCheck]:
    return [
        FormalCheck(subject, part, replace(proof, seconds=seconds))
        for part, proof in proofs_of(subject, exported).items()
    ]


def _copy_log(source: Path | None, log: Path) -> None:
    log.write_bytes(source.read_bytes() if source and source.exists() else b"")
