"""The window. It draws figures and sends back changes, and knows no learner."""
