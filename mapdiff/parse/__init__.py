"""Bytes to values: image maps, pages, `.dot` and `.svg` files. Nothing here knows what a graph means."""
