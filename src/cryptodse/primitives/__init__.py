"""Algorithms: each folder holds a core, instructions, a reference model and C."""
