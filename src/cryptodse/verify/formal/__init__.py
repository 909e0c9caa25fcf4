"""Proofs, without a bound, of the protocol rules on the generated Verilog."""
