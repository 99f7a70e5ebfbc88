"""Puts the differences in each map down to the edits. Start at `site_maps.py`."""
