"""The HTTP API, a file for each topic. Routes parse, call the Python API and present."""
