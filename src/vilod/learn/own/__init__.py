"""A detector that the user already has."""
