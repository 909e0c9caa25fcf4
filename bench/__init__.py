"""The benchmark. `docs/performance.md` gives its method and its figures."""
