"""The results of a sweep: their file format, and what is derived from them."""
