"""Do the benches catch bugs? Plant faults in a subject, and count those that they miss."""
