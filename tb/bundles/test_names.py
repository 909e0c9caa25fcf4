"""`--name`: two bundles in one chip, and in one program."""

import re
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile
from ruamel.yaml import YAML

from cryptodse.bundle.naming import renamed
from cryptodse.errors import UsageError
from cryptodse.firmware.library import HEADER_FOLDERS
from tb.runs import full
from tb.test_bundles import clang

NAMES = ("left", "right")
PROGRAM = """
#include "left_{family}.h"
#include "right_{family}.h"
const void *algorithms[] = {{&left_{symbol}, &right_{symbol}}};
void *memcpy(void *to, const void *from, size_t bytes) {{ return to; }}
void *memset(void *to, int value, size_t bytes) {{ return to; }}
int _start(left_key *one, right_key *other)
{{
    return left_key_wipe(one) == LEFT_OK && right_key_wipe(other) == RIGHT_OK;
}}
"""


@pytest.mark.parametrize(
    ("design", "family", "example"),
    [
        ("sha-256 --coupling=tight", "sha2", None),
        ("sha-256 --coupling=mmio", "sha2", "own-register-core"),
        full("sha-256 --coupling=dma --bus=axi --set=dma.completion=interrupt", "sha2", None),
        full("sha3-256 --coupling=tight", "keccak", None),
        full("aes-128-gcm --coupling=mailbox", "aes", None),
    ],
)
def test_two_bundles_share_a_chip_and_a_program(cli, tool, cache, design, family, example):
    options = design.split()
    if example:
        cli("init", example)
        with Path(example, "driver.c").open("a") as driver:
            driver.write("int a_global_of_the_users = 1;\n")
        options.append(f"--config={example}.yaml")
    for name in NAMES:
        finished = cli("generate", *options, f"--name={name}", f"--out={name}")
        assert finished.status == 0, finished.err

    cores = [YAML(typ="safe").load(next(Path(name).glob("*.core"))) for name in NAMES]
    assert cores[0]["name"] != cores[1]["name"]
    listed = {"rtl": [], "driver": [], "constraints": []}
    for name, core in zip(NAMES, cores, strict=True):
        for kind, paths in listed.items():
            for entry in core["filesets"][kind]["files"]:
                paths.append(Path(name, entry if isinstance(entry, str) else next(iter(entry))))
    ours = [path for paths in listed.values() for path in paths if "user" not in path.parts]
    assert all(path.is_file() and path.name.startswith(f"{path.parts[0]}_") for path in ours)

    for path in listed["rtl"]:
        modules = re.findall(r"^module \\?(\S+)", path.read_text(), re.M)
        assert modules and all(each.startswith(f"{path.parts[0]}_") for each in modules)
    Path("chip.v").write_text("module chip; left_ip a(); right_ip b(); endmodule\n")
    linting = "--lint-only", "-Wno-PINMISSING", "-Wno-UNSIGNED", "--top-module", "chip"
    tool(cache.tools.verilator.path, *linting, "chip.v", *listed["rtl"])

    Path("main.c").write_text(PROGRAM.format(family=family, symbol=options[0].replace("-", "_")))
    isa = re.findall(r"-march=(\w+)", Path("left/README.md").read_text())[0]
    folders = [f"{name}/sw{below}" for name in NAMES for below in ("", f"/{family}")]
    searched = [f"-I{each}" for each in (*folders, *HEADER_FOLDERS)]
    sources = [path for path in listed["driver"] if path.suffix in (".c", ".S")]
    tool(*clang(cache), f"-march={isa}", *searched, "main.c", *sources, "-o", "program")
    # Two weak symbols of one name would link, and one bundle would call the other's.
    tool(
        *clang(cache), f"-march={isa}", *searched, "-r", *sources[: len(sources) // 2], "-o", "l.o"
    )
    with Path("l.o").open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        shared = {each.name for each in symbols if each["st_info"]["bind"] != "STB_LOCAL"}
    assert {each for each in shared if not each.startswith("left_")} <= {"memcpy", "memset"}


@pytest.mark.parametrize("name", ["", "2nd", "Left", "a b", "a;b", "../a", "a\n", "x" * 33])
def test_a_name_that_is_no_identifier_is_refused(cli, name):
    finished = cli("generate", "sha-256", "--coupling=tight", f"--name={name}", "--out=ip")
    assert finished.status == 2
    assert "--name" in finished.err
    assert not Path("ip").exists()


def test_a_name_that_would_clash_inside_the_driver_is_refused():
    files = {"sw/hash.c": "int cdse_hash(void); static int fast_hash;"}
    with pytest.raises(UsageError, match="cdse_hash would become fast_hash"):
        renamed(files, "fast", symbols=(), users_files=())
