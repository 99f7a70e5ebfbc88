"""How many lines does a compiler read? `weigh` is the way in.

There is a `build` for each revision and language. `change` compares two builds, and `revision` lists the worst of one.
"""
