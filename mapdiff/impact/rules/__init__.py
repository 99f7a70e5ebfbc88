"""Which includes break a rule of the config file? `check` is the way in."""
