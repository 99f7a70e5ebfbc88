"""Bytes become values: pages, indexes, listings and XML."""
