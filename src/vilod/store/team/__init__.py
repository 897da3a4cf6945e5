"""The database of a team's server: its people and its list of projects."""
