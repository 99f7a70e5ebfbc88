"""Searches and sets for any directed graph. They know nothing of C or of includes."""
