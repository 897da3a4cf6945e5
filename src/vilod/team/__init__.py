"""The Python API of a server with accounts and several projects."""
