"""A Report as text in each format. Every module here owns its escaping, and has a `render` function."""
