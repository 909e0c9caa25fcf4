"""Cached units of work, and the scheduler that runs them."""
