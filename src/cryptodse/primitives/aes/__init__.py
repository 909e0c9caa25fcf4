"""AES and its modes."""
