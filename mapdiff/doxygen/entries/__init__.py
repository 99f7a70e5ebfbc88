"""Doxygen's pages and XML as lists of entries, which are compared as the declarations of sources are."""
