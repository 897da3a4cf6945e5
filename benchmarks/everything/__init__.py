"""Times each feature through Python, HTTP, the command line and the page, at two sizes."""
