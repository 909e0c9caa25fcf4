"""Name a design as a config would."""

from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.registry import Registry, built_in
from cryptodse.verify.probe import Probe
from cryptodse.verify.subject import Subject

STREAMING = ["mmio", "coprocessor", "dma"]


def point(algorithm, coupling, *settings, primitive=None):
    """Each setting is KEY=VALUE."""
    pairs = dict(setting.split("=") for setting in settings)
    size = "200" if algorithm == "keccak-f1600" else "32"
    pairs = {"workload.algorithm": algorithm, "workload.bytes": size, "coupling": coupling} | pairs
    registry = Registry([primitive] if primitive else [*built_in().primitives, Probe()])
    return load_points({k: from_option(k, v, "test") for k, v in pairs.items()}, registry)[0][0]


def subject(algorithm, coupling, *settings, primitive=None, **options):
    """The coupling `core` stands for none."""
    bare = coupling == "core"
    chosen = point(algorithm, "mmio" if bare else coupling, *settings, primitive=primitive)
    return Subject(chosen.design, chosen.algorithm, chosen.workload, bare, **options)


# Couplings carry the probe, which hides none of their faults.
MUTATED = {
    "keccak-core": subject("sha3-256", "core"),
    "keccak-tight": subject("sha3-256", "tight"),
    **{coupling: subject("mix", coupling) for coupling in STREAMING},
}
