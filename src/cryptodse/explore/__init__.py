"""Turn design points into measured results."""
