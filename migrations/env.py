"""Alembic's entry point. `webapp.database.open_database` hands it the connection."""

from alembic import context

from webapp.tables import Base

context.configure(context.config.attributes["connection"], target_metadata=Base.metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
