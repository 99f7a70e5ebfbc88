"""Searches in an include graph that heed `#if` conditions, and know nothing of rules. `revisions` is the way in."""
