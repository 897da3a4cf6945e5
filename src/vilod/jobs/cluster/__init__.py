"""Running a function over batches on Ray Data. Only `driver` and the nodes import Ray."""
