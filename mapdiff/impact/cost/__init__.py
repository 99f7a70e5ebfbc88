"""Cost: the lines that a compiler reads. `weigh` is the way in."""
