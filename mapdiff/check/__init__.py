"""Whether docs hold what an earlier build left behind, and whether they match their sources."""
