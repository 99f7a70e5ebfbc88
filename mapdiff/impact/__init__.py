"""What follows from the changed includes: reach, cycles and violations of rules."""
