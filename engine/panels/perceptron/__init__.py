"""Views of the perceptron's rows, steps and weights."""
