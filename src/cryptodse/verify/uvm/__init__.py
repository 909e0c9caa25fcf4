"""The pyuvm environment. It runs inside a simulator, on any core and any coupling."""
