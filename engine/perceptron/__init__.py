"""The error-correction rule in exact fractions, with its verdicts and figures."""
