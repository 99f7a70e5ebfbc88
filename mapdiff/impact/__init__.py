"""What follows from the includes: reach, cycles, violations of rules, and cost.

`assess` is the way in, and `graph` says what it needs. The rest, from the bottom up:

- Searching: `walks`, `bitsets`, `routes` (conditions) and `search_graph`.
- Reach: `gains`, `reach` and `chains`.
- Cycles: `units` and `cycles`.
- Rules: `patterns`, `bans`, `indirect`, `checks` and `rules`.
"""
