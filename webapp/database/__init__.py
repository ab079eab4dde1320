"""SQLite, MariaDB and PostgreSQL, made to behave alike."""

from webapp.database.dialects import Database
from webapp.database.opening import open_database

__all__ = ["Database", "open_database"]
