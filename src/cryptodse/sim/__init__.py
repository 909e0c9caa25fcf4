"""Build Verilator models and run cocotb on them."""
