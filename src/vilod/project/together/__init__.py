"""Several people in one project: leases, sign-off, and who did what."""
