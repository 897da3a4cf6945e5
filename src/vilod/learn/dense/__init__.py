"""The second source of boxes: networks trained on the project's labels."""
