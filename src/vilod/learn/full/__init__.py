"""Full detectors: one training loop, and a thin adapter for each library's network."""
