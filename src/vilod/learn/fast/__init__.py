"""The fast learner: small heads trained on cached features."""
