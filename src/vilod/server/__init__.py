"""The HTTP interface and the built page."""
