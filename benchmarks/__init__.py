"""The figures of docs/benchmarks/. Run `python -m benchmarks --help`."""
