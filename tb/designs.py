"""Name a design as a config would."""

from cryptodse.config.document import from_option
from cryptodse.config.load import load_point
from cryptodse.primitives.keccak.primitive import Keccak
from cryptodse.registry import Registry
from cryptodse.verify.probe import Probe

STREAMING = ["mmio", "coprocessor", "dma"]


def point(algorithm, coupling, *settings, primitive=None):
    """Each setting is KEY=VALUE."""
    pairs = dict(setting.split("=") for setting in settings)
    pairs = {"workload.algorithm": algorithm, "workload.bytes": "200", "coupling": coupling} | pairs
    registry = Registry([primitive] if primitive else [Keccak(), Probe()])
    return load_point({k: from_option(k, v, "test") for k, v in pairs.items()}, registry)[0]
