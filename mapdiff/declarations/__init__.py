"""The text of C and C++ files becomes declarations, comments and calls. Start at `library.py`."""
