"""A point's settings, as they are grouped and matched."""

from cryptodse.measure.technology import LIBERTY
from cryptodse.synth.targets import TARGET


def is_of_workload(key: str) -> bool:
    """Whether points that differ in this key are never ranked against each other."""
    return key.startswith("workload.") or key in (TARGET.key, LIBERTY.key)


def value_text(value: object) -> str:
    """One spelling for a value, whether it comes from a config or from a results file."""
    if isinstance(value, list | tuple):
        return "+".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
