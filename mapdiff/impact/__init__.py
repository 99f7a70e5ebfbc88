"""What follows from the includes: reach, cycles, violations of rules, and cost.

`assess` and `cost.weigh` are the ways in. `graph` says what they need of a project, and `routes` which of its chains
some build can take.
"""
