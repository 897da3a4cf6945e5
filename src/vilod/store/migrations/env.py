"""Runs Alembic on the connection that `Database` hands it."""

from alembic import context

from vilod.store.schema import Row

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    render_as_batch=True,
)
context.run_migrations()
