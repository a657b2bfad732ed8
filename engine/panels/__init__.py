"""From a scene to figures, captions and verdicts: a folder for each family."""
