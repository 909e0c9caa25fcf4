"""Kinds of algorithm. Each folder has what the algorithms behind one part of the C API share."""
