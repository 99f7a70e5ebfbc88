"""The markup of Doxygen's pages becomes plain values."""
