"""What signatures and key agreements share: their workloads, their C calls and their tests."""
