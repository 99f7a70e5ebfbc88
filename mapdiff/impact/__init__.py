"""What follows from the includes: reach, cycles, violations of rules, and cost.

`assess` and `cost.weigh` are the ways in, and `graph` says what they need of a project. All questions are put to the
one model in `search`, whose `routes` are the chains that some build can take.
"""
