"""Searches in an include graph that heed `#if` conditions, and know nothing of rules. `graph` is the way in."""
