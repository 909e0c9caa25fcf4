"""Read a config and expand it into design points."""
