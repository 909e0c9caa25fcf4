"""What a user brings: cores, reference functions and programs."""
