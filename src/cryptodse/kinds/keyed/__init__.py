"""What all keyed algorithms share: their workload rules, their C calls and their tests."""
