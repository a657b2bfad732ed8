"""Reinforcement learning by table look-up, on a grid."""
