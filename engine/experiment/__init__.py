"""A scenario, one experiment in it, and the session that plays it."""
