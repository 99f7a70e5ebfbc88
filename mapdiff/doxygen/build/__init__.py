"""Runs Doxygen on the changed sources, for their classes and calls. Start at `evidence.py`."""
