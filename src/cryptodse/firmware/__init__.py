"""The C runtime and API, and the compiler call."""
