"""The algorithms as programs of modular arithmetic, for the core and for the CPU alike."""
