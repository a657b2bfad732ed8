"""Views of the Gaussian networks, alone and as rivals."""
