"""`dma`: a core fed by a bus master."""
