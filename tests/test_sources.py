"""How a config names a user's files."""

from pathlib import Path

import pytest

from cryptodse import load_config
from cryptodse.errors import UsageError

FILES = ["main.c", "lib/a.c", "lib/b.S", "lib/b.h", "lib/old.o", "lib/deep/c.c", "odd [1]/d.c"]


@pytest.fixture
def sources_of(tmp_path):
    home = tmp_path / "my [project]"
    for name in FILES:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text("// as an old Mac saves it\rint cdse_sha_256;")
    (home / "empty").mkdir()
    (home / "wide.c").write_text("int a;", encoding="utf-16")

    def sources_of(keys):
        config = f"workload: {{program: {{{keys}}}}}\ndesigns: [{{coupling: software}}]"
        (home / "c.yaml").write_text(config)
        (point,) = load_config(home / "c.yaml").points
        assert point.program.uses == ("sha-256",)
        return [str(Path(path).relative_to(home)) for path in point.program.tree.sources]

    return sources_of


@pytest.mark.parametrize(
    ("keys", "found"),
    [
        ("sources: [main.c, lib]", ["main.c", "lib/a.c", "lib/b.S"]),
        ("sources: ['lib/*.c', lib/old.o]", ["lib/a.c", "lib/old.o"]),
        ("sources: ['lib/**/*.c'], includes: ['l*']", ["lib/a.c", "lib/deep/c.c"]),
        ("sources: [lib/b.S, lib, ./lib/../lib/a.c]", ["lib/b.S", "lib/a.c"]),
        ("sources: [lib, main.c], exclude: ['*/*.S']", ["lib/a.c", "main.c"]),
        ("sources: ['odd [1]/d.c']", ["odd [1]/d.c"]),
    ],
)
def test_folders_and_patterns_stand_for_their_files(sources_of, keys, found):
    assert sources_of(keys) == found


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            "sources: ['src/*.c']",
            r"c.yaml:1: workload.program.sources: there is no file .*src/\*.c",
        ),
        ("sources: [wide.c]", "wide.c is UTF-16, which no compiler reads; save it as UTF-8"),
        ("sources: [empty]", "empty holds no .c or .S or .s file"),
        ("sources: [lib], exclude: [lib/e.c]", "exclude: there is no file"),
        ("sources: [lib], exclude: [lib]", "exclude: leaves no source"),
        ("sources: [lib], includes: [main.c]", "includes: there is no folder"),
    ],
)
def test_sources_that_cannot_be_used_are_refused(sources_of, keys, message):
    with pytest.raises(UsageError, match=message):
        sources_of(keys)


def test_a_points_id_is_what_the_first_release_gave(tmp_path):
    """The ids were printed by that release. They follow the files that are included by name."""
    files = {
        "main.c": '#include "a.h"\n  # include <deep/b.h>\n#include NAME\n#include "fips202.h"\n',
        "a.h": '\ufeff#include "c.h"\r\n#include "a.h"\r\n',
        "inc/deep/b.h": '#include "../c.h"\nint cdse_sha_256;',
        "inc/c.h": "/* cdse_aes_128_gcm */",
        "top.sv": '`include "c.h"\ninitial $readmemh ("table.hex", rom);',
        "table.hex": "00",
        "c.yaml": """\
cores: {mine: {kind: stream, sources: top.sv, includes: inc, top: top, latency: 1, algorithm: sha-256}}
workload: {program: {sources: [main.c], includes: [inc], defines: {NAME: x}, expected: "00"}}
designs: [{engines: {sha2: {coupling: mmio, core: {name: mine}}}}]""",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert [point.id for point in load_config(tmp_path / "c.yaml").points] == [
        "5b7707d4d57b",
        "3f85a5846b5b",
    ]
