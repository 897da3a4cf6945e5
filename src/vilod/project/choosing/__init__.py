"""Rounds, and the images that are suggested for them."""
