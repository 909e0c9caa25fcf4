"""SHA-2 and HMAC."""
