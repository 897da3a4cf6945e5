"""The frozen pretrained models."""
