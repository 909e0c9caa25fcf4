"""The CPU, the interconnect, and the assembly of a design's hardware."""
