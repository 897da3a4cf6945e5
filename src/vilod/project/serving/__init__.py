"""The prediction endpoint, and learning from what it is sent."""
