"""Random numbers: a source of entropy, and a generator that stretches it."""
