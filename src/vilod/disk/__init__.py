"""Files that stay whole and tidy, however a process ends."""
