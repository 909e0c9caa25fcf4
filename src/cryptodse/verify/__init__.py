"""Check hardware and firmware against reference models."""
