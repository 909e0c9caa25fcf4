"""Find, fetch and run the external tools."""
