"""Views of any network, and of supervised training."""
