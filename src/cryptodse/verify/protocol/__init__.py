"""Protocol checkers. Each takes one sample a cycle, and needs no simulator."""
