"""Learners and their metrics. Arrays in, arrays out."""
