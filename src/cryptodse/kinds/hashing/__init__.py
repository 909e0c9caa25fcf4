"""What all hashes share: their workload rules, their driver, and their tests."""
