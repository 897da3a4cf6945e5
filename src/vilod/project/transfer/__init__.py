"""Bringing data sets in, taking them out, and backups."""
