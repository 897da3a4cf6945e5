"""Deciding the class of a box from its embedding."""
