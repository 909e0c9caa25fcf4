"""The parts of an OBI interconnect."""
