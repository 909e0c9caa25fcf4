"""The combinational paths between a top's ports.

The README's list is held against two things that owe nothing to the analysis that wrote it: the
paths that the protocols allow, written out here, and Yosys's own cones in the gates.
"""

import re
from fnmatch import fnmatch
from pathlib import Path

import pytest

from tb.runs import full

# Patterns for outputs, and for the inputs that they may follow.
REQUEST = ("req", "addr", "we", "be")
ALLOWED = {
    "regs_gnt": [f"regs_{name}" for name in REQUEST],
    "xif_*accept": ["xif_*instr"],
    "xif_*writeback": ["xif_*instr"],
    "xif_issue_register_read": ["xif_issue_instr"],
    "xif_issue_ready": ["xif_*instr", "xif_register_rs_valid", "xif_result_ready"],
    "xif_register_ready": ["xif_issue_instr", "xif_register_rs_valid", "xif_result_ready"],
}
# CV32E40X's commit comes from a later stage than its issue, so this closes no loop.
ALLOWED_FOR_CV32E40X = {"xif_issue_ready": ["xif_issue_valid", "xif_commit_*"]}
# The guest CPU reaches both its memories through the bundle.
MEMORY = ("mem_*", "m_axi_*", "m_ahb_*", "guest_ram_*")
ALLOWED_FOR_MAILBOX = {
    **{pattern: ["guest_data_*"] for pattern in MEMORY},
    "guest_data_*": ["guest_data_*", *MEMORY],
}

IN_CI = ["dma --bus=obi", "dma --bus=axi", "tight --xif=1.0", "mmio --bus=ahb"]
XIFS, BUSES = ("cv32e40x", "1.0"), ("obi", "axi", "apb", "ahb")
TOPS = [
    *(f"{coupling} --xif={xif}" for coupling in ("tight", "coprocessor") for xif in XIFS),
    *(f"{coupling} --bus={bus}" for coupling in ("mmio", "dma", "mailbox") for bus in BUSES),
    *(f"rocc --bus={bus} --xif={xif}" for bus in ("obi", "axi", "ahb") for xif in XIFS),
]


def listed_paths(bundle):
    section = (bundle / "README.md").read_text().partition("### Combinational paths")[2]
    rows = re.findall(r"^\| `(\w+)` \| (.*) \|$", section.partition("\n## ")[0], re.M)
    return {(source, output) for output, inputs in rows for source in re.findall(r"\w+", inputs)}


def paths_in_the_gates(bundle, tool, yosys):
    outputs = re.findall(r"^\| `(\w+)` \| out \|", (bundle / "README.md").read_text(), re.M)
    script = [
        f"read_verilog {' '.join(f'ip/rtl/{path.name}' for path in bundle.glob('rtl/*.v'))}",
        "hierarchy -top cdse_ip; proc; setattr -mod -unset keep_hierarchy; flatten",
        "opt_expr; opt_clean; memory_collect; memory_map; delete t:$dff; opt_clean",
        "techmap; splitnets; opt_clean -purge",
        *(f"select -write {name}.cone o:{name} %ci* i:* %i" for name in outputs),
    ]
    tool(yosys, "-q", "-p", "; ".join(script))
    cones = {name: Path(f"{name}.cone").read_text().split() for name in outputs}
    return {(each.partition("/")[2], name) for name, cone in cones.items() for each in cone}


@pytest.mark.parametrize("top", [top if top in IN_CI else full(top) for top in TOPS])
def test_the_readme_lists_every_path_and_each_is_allowed(generate, tool, cache, top):
    bundle = generate(f"sha-256 --coupling={top}")
    listed = listed_paths(bundle)
    rules = [*ALLOWED.items()]
    if "cv32e40x" in top:
        rules += ALLOWED_FOR_CV32E40X.items()
    if "mailbox" in top:
        rules += ALLOWED_FOR_MAILBOX.items()
    for source, output in listed:
        allowed = [each for pattern, inputs in rules if fnmatch(output, pattern) for each in inputs]
        assert any(fnmatch(source, each) for each in allowed), f"{output} follows {source}"

    found = paths_in_the_gates(bundle, tool, cache.tools.yosys.path)
    assert found <= listed
    assert bool(found) == bool(listed)
