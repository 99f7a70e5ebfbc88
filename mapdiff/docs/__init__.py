"""Chooses the text to read for each documented file, and what is in scope. Start at `folder.py`."""
