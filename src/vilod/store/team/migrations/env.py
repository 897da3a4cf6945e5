"""Runs Alembic on the connection that `Database` hands it."""

from alembic import context

from vilod.store.team.schema import TeamRow

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=TeamRow.metadata,
    render_as_batch=True,
)
context.run_migrations()
