"""Areas become a graph, with the labels and edges that the files beside a map give it. Start at `inventory.py`."""
