"""Networks as lists of layers over one flat weight vector, and back-propagation."""
