"""Alembic's entry point. `webapp.database.open_database` hands it the connection."""

from alembic import context
from sqlalchemy import inspect

from generator.errors import InputError
from webapp.tables import Base

connection = context.config.attributes["connection"]
found = set(inspect(connection).get_table_names())
if "alembic_version" not in found and (taken := found & set(Base.metadata.tables)):
    raise InputError(f"The database has another program's table {min(taken)}. Check GERMO_DATABASE_URL.")

context.configure(connection, target_metadata=Base.metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
