"""Worlds, agents that learn to act in them, and reference solutions."""
