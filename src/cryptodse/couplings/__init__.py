"""Ways to attach a primitive to the CPU. None of them knows an algorithm."""
