"""The CPUs, one folder each. `cpu.py` says what each must declare."""
