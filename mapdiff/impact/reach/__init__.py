"""Which files gained or lost a header? `gains` finds and counts them, and `chains` shows their ways."""
