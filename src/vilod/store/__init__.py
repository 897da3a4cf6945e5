"""The project database and the shared feature cache."""
