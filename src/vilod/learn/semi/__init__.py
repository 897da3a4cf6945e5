"""Learning from unlabeled images, for any learner."""
