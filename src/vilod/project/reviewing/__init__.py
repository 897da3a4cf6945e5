"""Objects, and a person's verdicts on them."""
