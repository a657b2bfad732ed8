"""Views of learning by table look-up."""
