"""What only a team's server has: its guard, and the routes for accounts and projects."""
