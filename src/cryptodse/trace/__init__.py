"""What an application asks of its cryptography, as a file and as calls of the C API."""
