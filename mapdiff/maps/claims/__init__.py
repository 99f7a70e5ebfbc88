"""The last resort: what the graphs alone claim was edited. Start at `find.py`."""
