"""C and C++ sources as evidence: one lexer, conditions, and the lookup of includes."""
