"""What Doxygen writes besides its graphs, as plain values: pages, listings, indexes and XML. And running it."""
