"""The Python API, as `docs/python.md` shows it."""

import re
from pathlib import Path

import pytest

import cryptodse

PAGE = Path(__file__).parent.parent / "docs" / "python.md"


def test_the_documented_example(cli, cache, capsys):
    cli("init", "keccak")
    (example,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    exec(example, names := {})
    results, frame = names["results"], names["results"].to_dataframe()
    assert list(frame.index) == [point.id for point in results.points]
    assert list(frame["cycles"]) == [point.metrics.cycles for point in results.points]
    assert capsys.readouterr().out.splitlines()[-1] == "dma 165"
    assert cryptodse.load_results("reports/mine") == results


def test_a_mistake_raises_our_error(cli):
    cli("init", "keccak")
    with pytest.raises(cryptodse.CryptodseError, match="Did you mean 'dma'"):
        cryptodse.load_config("keccak.yaml", {"coupling": ["mmio", "dam"]})
    assert all(name in PAGE.read_text() for name in cryptodse.__all__)
