"""Which Verilog is proved for a subject, and against which rules."""

from collections.abc import Sequence
from dataclasses import replace

from cryptodse.couplings.posted_port import is_polled
from cryptodse.cpus.choice import host_of
from cryptodse.interfaces.design import BUS, Bus, Design
from cryptodse.interfaces.params import Params
from cryptodse.soc.verilog import Generate, GenerateCore, GenerateEngines, GenerateSubsystem
from cryptodse.verify.formal.bridges import BridgeRules, GenerateBridges
from cryptodse.verify.formal.cores import core_rules
from cryptodse.verify.formal.couplings import CouplingRules
from cryptodse.verify.formal.prove import Prove
from cryptodse.verify.subject import Subject


def without_bridges(design: Design) -> Design:
    """The same engines, with OBI at their ports."""
    engines = (
        replace(each, params=Params({k: v for k, v in each.params.items() if k != BUS.key}))
        for each in design.hardware.engines
    )
    return replace(design, engines=tuple(engines))


def proofs_of(subject: Subject, exported: Sequence[Generate] = ()) -> dict[str, Prove]:
    """By the name of the part. `exported` is the Verilog of the design's bundles."""
    if subject.bare:
        core = GenerateCore(without_bridges(Design((subject.engine,))))
        return {"streams": Prove(core, core_rules(subject.engine))}
    design = without_bridges(subject.design)
    if not design.has_hardware:
        return {}
    measured = GenerateSubsystem(design)
    rules = CouplingRules(
        uses_data=True,
        has_master=design.has_master,
        offloads=design.offloads_instructions,
        cpu=host_of(design).cpu,
        has_slow_core=any(map(is_polled, design.engines)),
    )
    # Only the default CPU's offload port has rules. Another's adapter is only simulated.
    has_rules = not (design.offloads_instructions and design.host.cpu)
    proofs = {"subsystem": Prove(measured, rules)} if has_rules else {}
    bundled = replace(rules, uses_data=bool(design.windows) or not design.has_master)
    for source in exported:
        if source.top == GenerateEngines.top:
            proofs["bundle-xif"] = Prove(source, replace(bundled, cpu=None))
        elif source != measured:
            proofs["bundle"] = Prove(source, bundled)
    return proofs | bridge_proofs(subject.design.bus, design)


def bridge_proofs(bus: Bus, design: Design) -> dict[str, Prove]:
    """On OBI there is no bridge, but the register windows still have their guard."""
    if design.windows or (design.has_master and bus != "obi"):
        return {"bridges": Prove(GenerateBridges(design, bus), BridgeRules(bus))}
    return {}
