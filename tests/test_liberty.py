"""Liberty files as foundries write them."""

import gzip
from pathlib import Path

import pytest

from cryptodse.errors import StageError
from cryptodse.files import UserFile, UserFiles
from cryptodse.liberty.cells import RISE
from cryptodse.liberty.functions import truth_table
from cryptodse.liberty.user_files import read_user_library
from cryptodse.synth.technology import Technology
from tests.test_synthesis import SynthesiseText
from tests.tiny_library import CELLS, HEADER, TINY, liberty, read

XOR = "(input clk, a, b, output reg y); always @(posedge clk) y <= a ^ b;"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("A B + C", lambda a, b, c: (a and b) or c),
        ("(A*B)' | !C", lambda a, b, c: not (a and b) or not c),
        ("A & B ^ C", lambda a, b, c: a and b != c),
        ("!A' + 0", lambda a, b, c: a),
        ("(!((A+B) C))", lambda a, b, c: not ((a or b) and c)),
    ],
)
def test_functions(function, expected):
    rows = [bool(expected(row & 1, row >> 1 & 1, row >> 2)) for row in range(8)]
    assert truth_table(function, ("A", "B", "C")) == sum(v << row for row, v in enumerate(rows))


def rising_delay(library, slew, load):
    (arc,) = (arc for arc in library.cells["INV"].outputs["Y"].arcs if arc.edge == RISE)
    return arc.delay.at(slew, load)


def test_a_table_is_linear_within_its_points_and_beyond():
    assert rising_delay(TINY, 0.5, 0.25) == pytest.approx(0.2 + 0.25 + 0.5)
    assert rising_delay(TINY, 3, 2) == pytest.approx(0.2 + 1.5 + 4)


def test_units_and_the_order_of_axes_are_the_files_own():
    small = HEADER.replace('"1ns"', '"1ps"').replace("(1, pf)", "(1, ff)").replace("1nW", "1pW")
    library = read(liberty(header=small))
    assert rising_delay(library, 0.5e-3, 0.25e-3) == pytest.approx(0.95e-3)
    assert library.cells["INV"].inputs["A"].capacitance == pytest.approx((1e-5, 1e-5))
    assert library.cells["INV"].leakage == pytest.approx(2e-3)
    swapped = HEADER.replace("_1 :", "_x :").replace("_2 :", "_1 :").replace("_x :", "_2 :")
    assert rising_delay(read(liberty(header=swapped)), 0.25, 0.5) == pytest.approx(0.95)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff/* © } */\n// {\n" + text.replace("area :", "/* µm² */ area :"),
        lambda text: text.replace('", "', '", \\\n "'),
        lambda text: text.replace("cell (INV)", 'cell("INV")').replace(";\n", "\n"),
    ],
)
def test_ways_to_write_the_same_library(saved):
    Path("a.lib").write_bytes(saved(liberty()).encode())
    assert read_user_library(UserFile.at(Path("a.lib")), ())[0] == TINY


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (liberty()[:-2], r"tiny.lib:\d+: the file ends within library \(tiny\)"),
        (liberty() + "}", "this brace closes no group"),
        (liberty().replace("nom_voltage :", "nom_voltage ="), "tiny.lib:3: this is no Liberty"),
        (liberty().replace('"0, 10", ', "", 1), "cell INV: a rise_transition table has 2 values"),
        (liberty().replace("area : 4", "area : four"), "cell NAND2: .*four"),
        (liberty().replace("1ns", "1 hour"), "library tiny: '1 hour' is no unit"),
    ],
)
def test_a_broken_library_is_refused_with_the_place(text, message):
    with pytest.raises(StageError, match=message):
        read(text)


def config(cli, liberty, more=""):
    Path("c.yaml").write_text(
        "workload: {algorithm: sha-256, bytes: 8}\ndesigns: [{coupling: software}]\n"
        f"synthesis: {{target: asic, liberty: {liberty}, {more}}}"
    )
    return cli("sweep", "c.yaml")


def test_several_files_some_packed_and_cells_to_avoid(cache):
    def area(*avoided):
        technology = Technology("asic", UserFiles.at(Path("lib/*")), avoided)
        return cache.get(SynthesiseText(technology, XOR)).facts["cell_area"]

    Path("lib").mkdir()
    Path("lib/logic.lib").write_text(liberty("INV", "BUF", "NAND2", "XOR2"))
    Path("lib/seq.lib.gz").write_bytes(gzip.compress(liberty("DFF").encode(), mtime=0))
    assert area() == 10 + 24
    assert area("X*") == 3 * 4 + 2 * 2 + 24


@pytest.mark.parametrize(
    ("second", "avoided", "message"),
    [
        (liberty("INV"), (), "both have INV: name only one corner"),
        (liberty("DFF").replace("voltage : 2", "voltage : 1"), (), "differ in their units or"),
        (liberty("DFF"), ("NOR*",), r"no cell of .* matches 'NOR\*'"),
    ],
)
def test_files_that_do_not_make_one_library(second, avoided, message):
    Path("a.lib").write_text(liberty("INV"))
    Path("b.lib").write_text(second)
    with pytest.raises(StageError, match=message):
        read_user_library(UserFiles.at(Path("*.lib")), avoided)


def test_a_cell_that_the_library_forbids_is_left_out():
    Path("a.lib").write_text(liberty().replace("area : 10;", "area : 10; dont_use : true;"))
    library, for_yosys = read_user_library(UserFile.at(Path("a.lib")), ())
    assert set(library.cells) == set(CELLS) - {"XOR2"}
    assert "XOR2" not in for_yosys


def test_the_config_refuses_files_that_are_missing_or_not_packed(cli):
    Path("a.lib.gz").write_text(liberty())
    assert "c.yaml:3: synthesis.liberty: a.lib.gz cannot be unpacked" in config(cli, "a.lib.gz").err
    assert "lib/*.lib" in config(cli, "'lib/*.lib'").err
