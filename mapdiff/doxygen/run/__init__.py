"""Builds the docs of two revisions with the project's own Doxyfile. `build.py` has the steps."""
