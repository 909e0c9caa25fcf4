"""Static timing: the longest path of a mapped netlist."""
