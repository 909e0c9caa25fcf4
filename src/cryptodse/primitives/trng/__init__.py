"""A true random number generator: ring oscillators, health tests and a conditioner."""
