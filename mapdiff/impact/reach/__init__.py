"""Which files gained or lost a header? `gains` finds them, `counts` sums them up, and `chains` shows their ways."""
