"""lowRISC's Ibex."""
