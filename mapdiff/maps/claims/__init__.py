"""The last resort: what the graphs alone claim was edited. Start at `from_own_maps.py`."""
