"""What all functions of fixed operands share: their C calls, their tests and their vectors."""
