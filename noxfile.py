"""`nox` runs every check. The sessions use the environment that nox itself is installed in."""

import os
import shutil
import sys

import nox

nox.options.default_venv_backend = "none"
nox.options.sessions = ["lint", "tests"]

LINT_IMPORTS = "from importlinter.cli import lint_imports_command as main; main()"
# What the tests need from the system: each Debian package, with a program or a file that it brings.
SYSTEM_PACKAGES = {
    "chromium": "chromium",
    "iverilog": "iverilog",
    "openssl": "openssl",
    "patch": "patch",
    "gcc-riscv64-unknown-elf": "riscv64-unknown-elf-gcc",
    "opensta": "sta",
    "qflow-tech-osu018": "/usr/share/qflow/tech/osu018/osu018_stdcells.lib",
}
FOR_LINUX = {
    **{name: name for name in ("make", "gcc", "bison", "flex", "bc", "perl")},
    "llvm": "llvm-ar",
    "xz-utils": "xz",
    "linux-source-6.1": "/usr/src/linux-source-6.1.tar.xz",
}


def install_system_packages(session: nox.Session, packages: dict[str, str]) -> None:
    missing = [name for name, sign in packages.items() if not shutil.which(sign, os.R_OK)]
    if not missing:
        return
    if not shutil.which("apt-get"):
        session.error(f"install what these Debian packages hold: {', '.join(missing)}")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.geteuid() != 0:
        apt.insert(0, "sudo")
    session.run(*apt, "update", external=True)
    session.run(*apt, "install", "--no-install-recommends", *missing, external=True, silent=True)


def python(session: nox.Session, *arguments: str) -> None:
    session.run(sys.executable, *arguments)


def pytest(session: nox.Session, *options: str) -> None:
    # Each simulation imports our modules, and Python may be set not to keep what it compiles.
    python(session, "-m", "compileall", "-q", "src")
    python(session, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *options, *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Style on all code, types on the source, and the layering."""
    python(session, "-m", "ruff", "check", ".")
    python(session, "-m", "ruff", "format", "--check", ".")
    python(session, "-m", "pyright", "--pythonpath", sys.executable)
    python(session, "-c", LINT_IMPORTS)


@nox.session
def tests(session: nox.Session) -> None:
    """The tests and benches. Arguments after `--` go to pytest."""
    install_system_packages(session, SYSTEM_PACKAGES)
    pytest(session)


@nox.session
def synth(session: nox.Session) -> None:
    """Print the area of every design in the shipped configs."""
    python(session, "scripts/area.py", *session.posargs)


@nox.session
def mutate(session: nox.Session) -> None:
    """Plant faults in each core and coupling, and report the share that the benches catch."""
    python(session, "-m", "scripts.mutate", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Measure speed, memory and search. Arguments after `--` name the parts to run."""
    python(session, "-m", "bench", *session.posargs)


@nox.session
def full(session: nox.Session) -> None:
    """The long tests. What has passed on this code is not run again; `-- --part 2/4` divides."""
    install_system_packages(session, SYSTEM_PACKAGES | FOR_LINUX)
    pytest(session, "-p", "tests.resuming", "-m", "full")
