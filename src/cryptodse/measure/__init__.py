"""One point's figures. Each back end declares its keys, its stages and its metrics."""
