"""`python -m vilod`."""

from vilod.cli.main import main

main()
