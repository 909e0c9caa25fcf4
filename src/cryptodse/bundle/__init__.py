"""A design as IP to take away: RTL, driver, documentation and a FuseSoC core."""
