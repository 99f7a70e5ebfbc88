"""Which files, directories, modules or components include each other? `units` groups files, and `find` searches."""
