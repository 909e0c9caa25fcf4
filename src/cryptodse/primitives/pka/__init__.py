"""The public-key accelerator: RSA, ECDSA, ECDH and X25519."""
