"""The commands that a user's stream core gets, for each kind of algorithm."""
