"""Pairs the maps of two revisions, and matches their nodes. Start at `comparison.py`."""
