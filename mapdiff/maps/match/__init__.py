"""Pairs the maps of two revisions, matches their nodes, and gives what differs in each pair. Start at `compare.py`."""
