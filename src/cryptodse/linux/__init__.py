"""A real kernel on the simulated chip: its build, its boot, our driver, and a user process."""
