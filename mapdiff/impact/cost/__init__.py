"""How many lines does a compiler read? `weigh` is the way in.

`compilation` asks the compiler, and makes a `build` of each revision and language. `change` compares two builds, and
`revision` lists the worst of one.
"""
