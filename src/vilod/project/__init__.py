"""The Python API: each use case, written once."""
