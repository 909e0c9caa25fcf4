"""Let the copies of a module share one definition, so that synthesis maps it once.

Amaranth gives each instance a module of its own, and Yosys's time and memory grow with the square
of the modules that it keeps whole. A pipelined AES has over 160 S-boxes.
"""

import re
from collections import defaultdict

_MOST_COPIES = 16  # so many cost little, and are left as they are
_KEPT_MODULE = re.compile(r"^\(\* keep_hierarchy.*\nmodule (\S+) ?((?s:.*?)^endmodule\n)", re.M)
_INSTANTIATED = re.compile(r"^  (\\\S+)(?= +\S+ +\($)", re.M)


def with_shared_definitions(verilog: str) -> str:
    """`verilog` is as Yosys writes it."""
    copies: defaultdict[str, list[str]] = defaultdict(list)
    for name, body in _KEPT_MODULE.findall(verilog):
        copies[body].append(name)
    crowds = (names for names in copies.values() if len(names) > _MOST_COPIES)
    first_of = {name: first for first, *others in crowds for name in others}
    verilog = _KEPT_MODULE.sub(lambda found: "" if found[1] in first_of else found[0], verilog)
    return _INSTANTIATED.sub(lambda found: f"  {first_of.get(found[1], found[1])}", verilog)
