"""ChaCha20, Poly1305 and their AEAD (RFC 8439)."""
