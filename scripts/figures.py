"""Rewrite the docs' figures from the results in `reports/reference/`.

A block of figures lies between `<!-- figures: NAME -->` and `<!-- end -->`. Name some configs, as
in `keccak ml-kem`, to sweep them first and store their results as the new reference.
"""

import re
import sys
from pathlib import Path

import cryptodse
from scripts.figure_blocks import BLOCKS, REFERENCE, ROOT

_BLOCK = re.compile(r"(<!-- figures: ([\w-]+) -->\n).*?(\n<!-- end -->)", re.DOTALL)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_in(text: str) -> list[str]:
    return [found[2] for found in _BLOCK.finditer(text)]


def with_current_figures(text: str) -> str:
    return _BLOCK.sub(lambda found: f"{found[1]}{BLOCKS[found[2]]()}{found[3]}", text)


def config_named(name: str) -> Path:
    (config,) = (ROOT / "configs").rglob(f"{name}.yaml")
    return config.relative_to(ROOT)


def measure(name: str) -> None:
    results = cryptodse.sweep(config_named(name))
    if not results.is_good:
        sys.exit(f"{name}: a point failed, so its reference stays as it is")
    results.files = {}  # they lie on this machine
    (REFERENCE / f"{name}.json").write_text(results.to_json())


if __name__ == "__main__":
    for name in sys.argv[1:]:
        measure(name)
    for page in pages():
        page.write_text(with_current_figures(page.read_text()))
