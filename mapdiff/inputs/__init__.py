"""Files, directories, patches and commits, each turned into two revisions that are read on demand."""
