"""Any epoch of a learner's training: replay, checkpoints and the history."""
