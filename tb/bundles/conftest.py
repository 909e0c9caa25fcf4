from tb.test_bundles import generate, tool

__all__ = ["generate", "tool"]
