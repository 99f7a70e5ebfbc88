"""Searches in an include graph, which know nothing of rules or of the report.

`walks` has the plain ones, `routes` those that heed `#if` conditions, and `bitsets` fast sets of files for both.
`graph` wraps a revision for them.
"""
