"""SHA-3, SHAKE and Keccak-f[1600]."""
