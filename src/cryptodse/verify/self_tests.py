"""The kernel's own crypto self-tests, on a design's driver for Linux.

They run the kernel's vectors on whole buffers, and on scattered and misaligned ones, in place and
not, in one call and in several.
"""

import re
from pathlib import Path

from cryptodse.linux.driver_sources import served_algorithms, served_engines
from cryptodse.linux.installation import boot_for, installation_job
from cryptodse.linux.module import MODULE_FILE, PROBE, BuildDriver
from cryptodse.linux.names import drivers_name
from cryptodse.linux.snapshot import SNAPSHOT, resume
from cryptodse.sim.system import BuildSystem
from cryptodse.stages.cache import Cache
from cryptodse.toolchain.process import LOG_NAME
from cryptodse.verify.subject import Finding, Subject

CHECK = "linux"
_MOST_CYCLES_EACH = 200_000_000
_ALWAYS_SAID = re.compile(f"{PROBE}|out-of-tree module")
_LISTED = re.compile(r"^driver +: (\S+)\s.*?^selftest +: (\w+)", re.MULTILINE | re.DOTALL)


def tested_names(subject: Subject) -> list[str]:
    """Empty unless the subject runs Linux, and its driver registers something."""
    engines = served_engines(subject.design).values() if subject.runs_linux else ()
    names = (
        drivers_name(each) for engine in engines for each in served_algorithms(engine).values()
    )
    return [*dict.fromkeys(each.name for each in names if each)]


def model_of(subject: Subject) -> BuildSystem:
    return BuildSystem(subject.design.hardware, for_linux=True)


def check_driver(cache: Cache, subject: Subject, folder: Path) -> list[Finding]:
    boot, names = boot_for(subject.design), tested_names(subject)
    booted, driver = cache.get(boot), cache.get(BuildDriver(boot.kernel, subject.design)).folder
    console, _ = resume(
        cache.get(model_of(subject)),
        (booted.folder / SNAPSHOT).read_bytes(),
        installation_job((driver / MODULE_FILE).read_bytes(), tests_driver=True),
        folder,
        cycles=_MOST_CYCLES_EACH * len(names),
        guest=(driver / "guest.bin").read_bytes() if subject.design.guest else b"",
    )
    (folder / LOG_NAME).write_text(f"\n{console}")
    verdicts = dict(_LISTED.findall(console))
    before_the_list = re.split(r"^name +: ", console, flags=re.MULTILINE)[0]
    lines = filter(None, map(str.strip, before_the_list.splitlines()))
    complaints = [line for line in lines if not _ALWAYS_SAID.search(line)]
    failed = [f"{name} did not pass" for name in names if verdicts.get(name) != "passed"]
    summary = f"Linux {booted.facts['version']}'s self-tests of {', '.join(names)}"
    return [Finding(subject.name, CHECK, summary, [*failed, *complaints])]
