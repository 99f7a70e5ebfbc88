"""What a map means: names, graph kinds, edges, ancestry, and the evidence that Doxygen leaves beside it."""
