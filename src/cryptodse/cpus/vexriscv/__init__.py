"""SpinalHDL's VexRiscv."""
