"""Tables and experiments, in and out."""
