"""A design point, and the layout of engines that decides which keys it has."""
