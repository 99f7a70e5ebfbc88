"""Reads the includes of C and C++ sources, with their conditions. `sources` is the way in."""
