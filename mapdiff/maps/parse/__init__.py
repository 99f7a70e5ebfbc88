"""Bytes become areas, and the graphs that `.dot` and `.svg` files describe."""
