"""Statistical tests of a TRNG's bits."""
