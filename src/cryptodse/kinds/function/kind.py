"""The declaration of the kind for functions of fixed operands."""

from pathlib import Path

from cryptodse.interfaces.kind import Kind

# Each function is a C function of its own, which its family's header declares.
FUNCTION = Kind(name="function", folder=Path(__file__).parent)
