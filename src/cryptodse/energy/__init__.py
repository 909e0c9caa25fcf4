"""Energy: the toggles of a workload on the mapped netlists, and what each costs."""
