"""Each revision's files, classes, functions and dependencies, from a list of evidence. Start at `project.py`."""
