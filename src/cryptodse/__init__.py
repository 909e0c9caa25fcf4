"""Verify crypto hardware and explore how to attach it to a RISC-V CPU."""
