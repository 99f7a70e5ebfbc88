"""Matches the declarations of two revisions, finds renames, and subtracts. It knows no input format."""
