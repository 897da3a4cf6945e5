"""Campaigns: volunteers check and correct the model, round by round."""
