"""Name a design as a config would."""

from dataclasses import replace

from cryptodse.config.document import from_option
from cryptodse.config.load import load_points
from cryptodse.couplings.mailbox.coupling import Mailbox
from cryptodse.interfaces.design import Design
from cryptodse.primitives.aes import algorithms as aes
from cryptodse.primitives.sha2 import algorithms as sha2
from cryptodse.registry import Registry, built_in
from cryptodse.verify.probe import Probe
from cryptodse.verify.subject import Subject
from tb.cv32e40x.subject import AdapterSubject

STREAMING = ["mmio", "coprocessor", "dma"]

# One AES core with every key size and mode, and one SHA-2 core with every algorithm.
ALL_AES = "core.algorithms=" + ",".join(each.name for each in aes.ALGORITHMS)
ALL_SHA2 = "core.algorithms=" + ",".join(each.name for each in sha2.ALGORITHMS)
ALL_CHACHA = "core.algorithms=chacha20-poly1305,chacha20,poly1305"
PIPELINED = ("core.pipelined=true", "system.bus_bits=128")
QUICK_TRNG, AUTOMATON = "core.sample_cycles=1", "core.conditioner=automaton"


def everything_for(algorithm, coupling):
    """Settings under which one model serves all the algorithms of a primitive."""
    if coupling == "software" or algorithm.startswith(("sha3", "shake")):
        return []
    if algorithm.startswith(("chacha20", "poly1305")):
        return [] if coupling == "tight" else [ALL_CHACHA]
    return [ALL_AES if algorithm.startswith("aes") else ALL_SHA2]


def point(algorithm, coupling, *settings, primitive=None):
    """Each setting is KEY=VALUE. The coupling is `None` if they give each engine's."""
    pairs = dict(setting.split("=") for setting in settings)
    size = {"keccak-f1600": "200", "ecdh-p256": "65", "ecdh-p384": "97"}.get(algorithm, "32")
    pairs = {"workload.algorithm": algorithm, "workload.bytes": size, "coupling": coupling} | pairs
    registry = Registry([primitive] if primitive else [*built_in().primitives, Probe()])
    return load_points({k: from_option(k, v, "test") for k, v in pairs.items() if v}, registry)[0][
        0
    ]


def three_engines(keccak="mmio", sha2="dma", aes="mailbox"):
    """A design in which a context or a key handle can move from one family to another."""
    modes = ",".join(f"aes-128-{mode}" for mode in ("ecb", "cbc", "ctr", "gcm", "ccm"))
    return point(
        "sha-256",
        sha2,
        f"engines.keccak.coupling={keccak}",
        f"engines.aes.coupling={aes}",
        "engines.sha2.core.algorithms=sha-256,hmac-sha-256",
        f"engines.aes.core.algorithms={modes}",
    )


def subject(algorithm, coupling, *settings, primitive=None, **options):
    """The coupling `core` stands for none."""
    bare = coupling == "core"
    chosen = point(algorithm, "dma" if bare else coupling, *settings, primitive=primitive)
    return Subject(chosen.design, chosen.algorithm, chosen.workload, bare, **options)


def adapter():
    """The CPU's adapter, with Keccak's rotation as the instruction that passes through it."""
    chosen = point("sha3-256", "tight")
    return AdapterSubject(chosen.design, chosen.algorithm, chosen.workload)


def mailbox():
    """The mailbox around the probe, which no config can ask for, as it has no firmware."""
    chosen = subject("mix", "dma")
    return replace(chosen, design=Design((replace(chosen.engine, coupling=Mailbox()),)))


# Couplings carry the probe, which hides none of their faults.
MUTATED = {
    "keccak-core": subject("sha3-256", "core"),
    "keccak-folded": subject("sha3-256", "core", "core.fold=25"),
    "keccak-tight": subject("sha3-256", "tight"),
    "sha2-core": subject(
        "sha-224",
        "core",
        "core.algorithms=sha-224,hmac-sha-256,hmac-sha-512",
        "core.input_buffer=true",
    ),
    "sha2-tight": subject("sha-256", "tight", ALL_SHA2),
    "aes-core": subject("aes-128-ecb", "core", ALL_AES),
    "aes-tight": subject("aes-128-ecb", "tight", ALL_AES),
    "pka-core": subject("x25519", "core"),
    "pka-tight": subject("x25519", "tight"),
    "chacha-core": subject("chacha20-poly1305", "core", ALL_CHACHA),
    "chacha-tight": subject("chacha20-poly1305", "tight"),
    "aes-pipelined": subject("aes-128-gcm", "core", *PIPELINED),
    "trng": subject("trng", "core", QUICK_TRNG, AUTOMATON),
    **{coupling: subject("mix", coupling) for coupling in (*STREAMING, "rocc")},
    "mailbox": mailbox(),
    "adapter": adapter(),
}
