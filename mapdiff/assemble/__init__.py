"""Turns the edits and the maps into a Report, narrowed as the caller asked. Start at `docs.py` or `sources.py`."""
