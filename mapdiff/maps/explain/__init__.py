"""Maps as evidence, and each map's differences put down to the edits. Start at `site.py`."""
