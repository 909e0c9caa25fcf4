"""The findings of `verify` as an HTML page and as JUnit XML."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from cryptodse.report import ownership
from cryptodse.report.files import PAGE_NAME, write_file
from cryptodse.report.html import render
from cryptodse.verify.code_coverage import KINDS
from cryptodse.verify.formal.monitor import Rule
from cryptodse.verify.formal.report import ProofReport, Status
from cryptodse.verify.randomness.statistics import LEVEL, Statistics
from cryptodse.verify.subject import Finding


def check_findings_folder(folder: Path, logs: Iterable[Path], traces: Iterable[Path] = ()) -> None:
    """Raise if `verify` would replace a file there that is not ours."""
    ownership.check_replaceable(folder / PAGE_NAME, ownership.PAGE)
    ownership.check_replaceable(folder / "junit.xml", ownership.JUNIT)
    for log in logs:
        ownership.check_replaceable(log, ownership.LOG)
    for trace in traces:
        ownership.check_replaceable(trace, ownership.TRACE)


def write_findings(
    folder: Path, title: str, command: str, findings: Sequence[Finding], tools: Mapping[str, str]
) -> Path:
    page = render(
        "verification.html",
        title=title,
        command=command,
        findings=findings,
        kinds=KINDS,
        tools=tools,
        plots=[_plotted(each.statistics) for each in findings if each.statistics],
        level=LEVEL,
    )
    write_file(folder / "junit.xml", _junit(title, findings))
    write_file(folder / PAGE_NAME, page)
    return folder / PAGE_NAME


def _plotted(statistics: Statistics) -> dict[str, Any]:
    return {
        "byteCounts": statistics.byte_counts,
        "deviations": statistics.deviations,
        "deviationLimit": statistics.deviation_limit,
        "bitmap": statistics.bitmap,
    }


def _junit(title: str, findings: Sequence[Finding]) -> str:
    root = ElementTree.Element("testsuites", name=title)
    for subject in dict.fromkeys(finding.subject for finding in findings):
        suite = ElementTree.SubElement(root, "testsuite", name=subject)
        for finding in (each for each in findings if each.subject == subject):
            if finding.proofs:
                _add_proofs(suite, finding, finding.proofs)
            else:
                _add_check(suite, finding)
        suite.set("tests", str(len(suite)))
        suite.set("failures", str(len(suite.findall("*/failure"))))
        suite.set("errors", str(len(suite.findall("*/error"))))
        if skipped := suite.findall("*/skipped"):
            suite.set("skipped", str(len(skipped)))
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "?", text) + "\n"  # XML cannot hold these


def _add_check(suite: ElementTree.Element, finding: Finding) -> None:
    names = {"classname": finding.subject, "name": finding.name, "time": f"{finding.seconds:.2f}"}
    case = ElementTree.SubElement(suite, "testcase", names)
    if finding.problems:
        failure = ElementTree.SubElement(case, "failure", message=finding.problems[0])
        failure.text = "\n".join([*finding.problems, f"replay: {finding.replay}"])
    ElementTree.SubElement(case, "system-out").text = finding.summary


def _add_proofs(suite: ElementTree.Element, finding: Finding, proofs: ProofReport) -> None:
    """A case for each rule. One that is undecided is an error, and one not attempted is skipped."""

    def add_case(rule: Rule) -> ElementTree.Element:
        name = f"{finding.name}: {rule.name} ({rule.text})"
        return ElementTree.SubElement(suite, "testcase", classname=finding.subject, name=name)

    for verdict in proofs.verdicts:
        case = add_case(verdict.rule)
        if verdict.status == Status.FAILED:
            trace = [f"trace: logs/{verdict.trace}"] if verdict.trace else []
            failure = ElementTree.SubElement(case, "failure", message=str(verdict))
            failure.text = "\n".join([*trace, f"replay: {finding.replay}"])
        elif verdict.status == Status.UNDECIDED:
            ElementTree.SubElement(case, "error", type="undecided", message=str(verdict))
        ElementTree.SubElement(case, "system-out").text = verdict.status.value
    for rule in proofs.left_out:
        ElementTree.SubElement(add_case(rule), "skipped", message="not attempted")
