"""Render results as a terminal table, CSV and HTML."""
