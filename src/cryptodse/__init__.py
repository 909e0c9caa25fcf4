"""Verify crypto hardware and explore how to attach it to a RISC-V CPU."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cryptodse.api import load_config, load_results, sweep
    from cryptodse.config.load import Config
    from cryptodse.errors import CryptodseError
    from cryptodse.results.model import Results
    from cryptodse.results.point import PointResult

__all__ = [
    "Config",
    "CryptodseError",
    "PointResult",
    "Results",
    "load_config",
    "load_results",
    "sweep",
]

_HOMES = {
    "Config": "config.load",
    "CryptodseError": "errors",
    "PointResult": "results.point",
    "Results": "results.model",
}


def __getattr__(name: str) -> Any:
    """Imports late, since every command and every simulator imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'cryptodse' has no attribute '{name}'")
    return getattr(import_module(f"cryptodse.{_HOMES.get(name, 'api')}"), name)
