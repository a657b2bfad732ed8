"""The mathematics: a folder for each family, with its settings and its rule."""
