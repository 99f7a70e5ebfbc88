"""What runs inside other programs: GitHub Actions, and git's own diff."""
