"""The error-correction rule, in exact fractions."""
