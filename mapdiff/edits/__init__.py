"""Subtracts the two projects, and puts each map's differences down to the edits. Start at `find.py`."""
