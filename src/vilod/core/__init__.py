"""Boxes and detections as arrays, and errors. No I/O."""
