"""Two revisions to a Report: pair the maps, match their nodes, and group the differences into causes."""
