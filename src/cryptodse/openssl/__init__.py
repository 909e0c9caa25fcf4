"""A provider for OpenSSL 3, which sends an application's cryptography to a simulated chip."""
