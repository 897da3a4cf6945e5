"""The durable job queue and the loop that works it off."""
