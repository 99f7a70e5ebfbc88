"""Image maps: read, paired and matched, with their differences put down to the edits."""
