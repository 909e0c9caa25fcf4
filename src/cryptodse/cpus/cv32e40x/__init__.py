"""OpenHW's CV32E40X."""
