"""Training, model versions, their reports and their predictions."""
