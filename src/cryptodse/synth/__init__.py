"""Run Yosys and read its cell counts."""
