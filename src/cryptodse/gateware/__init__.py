"""Parts that cores, couplings and the chip share: buses, tables and the like."""
