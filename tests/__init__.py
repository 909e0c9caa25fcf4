"""A package, so that one of the same name that sp80022suite installs cannot hide it."""
