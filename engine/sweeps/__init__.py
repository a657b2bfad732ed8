"""Many seeds of one experiment."""
