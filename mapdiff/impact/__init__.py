"""What follows from the includes: reach, cycles, violations of rules, and cost.

`assess` and `cost.weigh` are the ways in, and `graph` says what they need of a project. Each folder answers one
question, with the searches in `search/`.
"""
