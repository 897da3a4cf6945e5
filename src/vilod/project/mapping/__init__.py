"""The map of the images, and finding images on it."""
