"""Which includes break a rule of the config file? `check` is the way in, and picks the check for the rule's kind."""
