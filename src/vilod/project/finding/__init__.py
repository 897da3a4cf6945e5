"""Finding objects by words, and classing them by examples."""
