"""Read libraries of standard cells from Liberty files."""
