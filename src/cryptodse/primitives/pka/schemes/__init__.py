"""Each scheme's rules, key files, vectors and reference, which is PyCryptodome."""
