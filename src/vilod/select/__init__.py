"""Strategies that choose the images to label next. Arrays in, arrays out."""

from vilod.select.base import Choice, Pick, Pool, Strategy

__all__ = ["Choice", "Pick", "Pool", "Strategy"]
