"""What Doxygen's pages, listings and XML say about a project."""
