"""The state of the images: duplicates, splits, source files, frames and tiles."""
