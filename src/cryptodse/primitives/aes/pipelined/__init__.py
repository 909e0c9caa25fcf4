"""The core for `core.pipelined`: CTR and GCM at a block a cycle."""
