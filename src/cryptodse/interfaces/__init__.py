"""Contracts between the parts: ports, and what a primitive or a coupling declares."""
