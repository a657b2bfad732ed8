"""Views of worlds, agents and value functions."""
