"""PostgreSQL, made to give what the code expects of SQLite."""
