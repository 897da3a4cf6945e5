"""Checking a project and the installation, and clearing away what a killed process left."""
