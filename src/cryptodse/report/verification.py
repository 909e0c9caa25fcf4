"""The findings of `verify` as an HTML page and as JUnit XML."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree import ElementTree

from cryptodse.report import ownership
from cryptodse.report.files import PAGE_NAME, write_file
from cryptodse.report.html import render
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.code_coverage import KINDS
from cryptodse.verify.subject import Finding


def check_findings_folder(folder: Path, logs: Iterable[Path]) -> None:
    """Raise if `verify` would replace a file there that is not ours."""
    ownership.check_replaceable(folder / PAGE_NAME, ownership.PAGE)
    ownership.check_replaceable(folder / "junit.xml", ownership.JUNIT)
    for log in logs:
        ownership.check_replaceable(log, ownership.LOG)


def write_findings(
    folder: Path, title: str, command: str, findings: Sequence[Finding], tools: Toolchain
) -> Path:
    page = render(
        "verification.html",
        title=title,
        command=command,
        findings=findings,
        kinds=KINDS,
        tools=tools.versions(),
    )
    write_file(folder / "junit.xml", _junit(title, findings))
    write_file(folder / PAGE_NAME, page)
    return folder / PAGE_NAME


def _junit(title: str, findings: Sequence[Finding]) -> str:
    root = ElementTree.Element("testsuites", name=title)
    for subject in dict.fromkeys(finding.subject for finding in findings):
        own = [finding for finding in findings if finding.subject == subject]
        failures = sum(bool(finding.problems) for finding in own)
        suite = ElementTree.SubElement(
            root, "testsuite", name=subject, tests=str(len(own)), failures=str(failures), errors="0"
        )
        for finding in own:
            names = {"classname": subject, "name": finding.check, "time": f"{finding.seconds:.2f}"}
            case = ElementTree.SubElement(suite, "testcase", names)
            if finding.problems:
                failure = ElementTree.SubElement(case, "failure", message=finding.problems[0])
                failure.text = "\n".join([*finding.problems, f"replay: {finding.replay}"])
            ElementTree.SubElement(case, "system-out").text = finding.summary
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "?", text) + "\n"  # XML cannot hold these
